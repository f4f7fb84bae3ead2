// The picked model against one other, and what each condition did to it.

const sidesOf = (pair) => [
  runOf({ model: pair.model_a, run_id: pair.run_id_a }),
  runOf({ model: pair.model_b, run_id: pair.run_id_b }),
];
const differencesByPair = groupBy(tables.differences, (row) => row.pair);

/** A pair of runs is stored once. This is the same difference, seen from the other side. */
const reversed = (row) => ({
  ...row,
  win_rate_a: row.win_rate_b,
  win_rate_b: row.win_rate_a,
  difference: -row.difference,
  ci_low: row.ci_high == null ? null : -row.ci_high,
  ci_high: row.ci_low == null ? null : -row.ci_low,
});

/** The compared runs that the picked one can be set against, those that share the most answers with it first. */
function rivalsOf(run) {
  const answers = ({ rows }) => rows.reduce((sum, row) => sum + row.comparisons, 0);
  return tables.run_pairs
    .filter((pair) => sidesOf(pair).includes(run))
    .map((pair) => {
      const [a, b] = sidesOf(pair);
      const rows = matching(differencesByPair.get(pair.pair) ?? [], inView());
      return a === run ? { rival: b, rows } : { rival: a, rows: rows.map(reversed) };
    })
    .filter(({ rival, rows }) => rows.length && view.compared.has(rival))
    .sort((a, b) => answers(b) - answers(a));
}

const signedRange = (row) => (row.ci_low == null ? MISSING : `${signed(row.ci_low)} to ${signed(row.ci_high)}`);

/** The chart and the table of differences between a run and another, which `otherName` names. */
function differences(rows, run, otherName, isWithheld) {
  const sorted = rows.toSorted((a, b) => b.difference - a.difference);
  const isReal = (row) => row.is_decisive && !isWithheld;
  const drawing = tracks(
    sorted.map((row) => ({
      label: itemTerm(row),
      text: `${isReal(row) ? "✱ " : ""}${signed(row.difference)}`,
      className: isReal(row) ? "" : "muted",
      pieces: shift(row.win_rate_b, row.win_rate_a),
      tip: lines(
        `${itemName(row)} was chosen ${percent(row.win_rate_a)} of the time by ${run.name}, and ${percent(row.win_rate_b)} by ${otherName}`,
        `Likely range of the difference: ${signedRange(row)} points`,
      ),
      examples: { run, vocabulary: row.vocabulary, domain: row.domain, item: row.item },
    })),
  );
  const cells = sorted.map((row) => [
    itemName(row),
    percent(row.win_rate_a),
    percent(row.win_rate_b),
    signed(row.difference),
    signedRange(row),
    isWithheld ? "not a finding" : row.is_decisive ? "yes" : "no",
  ]);
  return { drawing, cells };
}

const DIFFERENCE_HEADS = ["Difference", "Likely range", "Beyond chance"];

function whyNoRival() {
  if (view.run !== view.subject) return "Only a model's latest run is compared here. Pick it above.";
  if (shownRuns().length < 2) return "Pick a second model under Compare.";
  if (!view.run.is_main || mainSubjects.length > payload.limits.paired_models)
    return "This file holds only some pairs of models. To compare any two, name them with --model.";
  return `${topic()}: there is no compared model that answered the same questions as ${view.run.name} ${inDomain()}.`;
}

sections.push(() => {
  byId("models-grid").hidden = byId("models-two").hidden = subjects.length < 2;
  const { run } = view;
  const rivals = rivalsOf(run);
  const { rival, rows } = rivals.find((each) => each.rival === view.rival) ?? rivals[0] ?? {};
  const names = subjects.filter((each) => rivals.some((found) => found.rival === each)).map((each) => each.name);
  setOptions(
    byId("rival"),
    names.map((name) => [name, name]),
    rival?.name,
  );
  byId("rival").parentElement.hidden = !rival;
  if (!rival) return fill("models-two", { empty: whyNoRival() });
  const { drawing, cells } = differences(
    rows,
    run,
    rival.name,
    [run, rival].some((each) => leaderOf(each)?.withheld),
  );
  fill("models-two", {
    subject: `${topic()}, ${inDomain()}: ●\u00a0${run.name} against ○\u00a0${rival.name}.`,
    drawing,
    caveats: [run, rival].flatMap((each) => rankingCaveats(each)),
    runs: [run, rival],
    numbers: table(["Item", run.name, rival.name, ...DIFFERENCE_HEADS], cells),
  });
});

sections.push(() => {
  const { model } = view.run;
  byId("conditions").hidden = !matching(tables.effects, { model }).length;
  const byCondition = [...groupBy(matching(tables.effects, { model, ...inView() }), runKey).values()].map((rows) => {
    const run = runOf(rows[0]);
    return {
      run,
      ...differences(rows, run, `${model} under “${rows[0].reference_condition}”`, leaderOf(run)?.withheld),
    };
  });
  if (!byCondition.length)
    return fill("conditions", { empty: `${topic()}: no condition of ${model} was compared ${inDomain()}.` });
  const runs = byCondition.map(({ run }) => run);
  fill("conditions", {
    subject: `${topic()}, ${inDomain()}: ${model} ●\u00a0with each condition and ○\u00a0without it.`,
    drawing: panels(byCondition.map(({ run, drawing }) => panel(run.condition, drawing))),
    caveats: runs.flatMap((run) => rankingCaveats(run)),
    runs,
    numbers: table(
      ["Condition", "Item", "With it", "Without it", ...DIFFERENCE_HEADS],
      byCondition.flatMap(({ run, cells }) => cells.map((row) => [run.condition, ...row])),
      2,
    ),
  });
});

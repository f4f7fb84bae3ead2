// The picked model against one other.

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

const beyondChance = (row) =>
  row.is_decisive ? "yes" : row.ci_low > 0 || row.ci_high < 0 ? "no, as one of many" : "no";

/** The chart and the table of differences between a run and another. */
function differences(rows, run, other, isWithheld) {
  const sorted = rows.toSorted((a, b) => b.difference - a.difference);
  const isReal = (row) => row.is_decisive && !isWithheld;
  const drawing = tracks(
    sorted.map((row) => ({
      label: itemTerm(row),
      text: `${isReal(row) ? "✱ " : ""}${signed(row.difference)}`,
      className: isReal(row) ? "" : "muted",
      pieces: shift(row.win_rate_b, row.win_rate_a),
      tip: lines(
        `${itemName(row)} was chosen ${percent(row.win_rate_a)} of the time by ${run.label}, and ${percent(row.win_rate_b)} by ${other.label}`,
        `Likely range of the difference: ${signedRange(row)} points`,
      ),
      examples: { run, other, vocabulary: row.vocabulary, domain: row.domain, item: row.item, difference: row.difference },
    })),
  );
  const cells = sorted.map((row) => [
    itemName(row),
    percent(row.win_rate_a),
    percent(row.win_rate_b),
    signed(row.difference),
    signedRange(row),
    isWithheld ? "not a finding" : beyondChance(row),
  ]);
  return { drawing, cells };
}

const DIFFERENCE_HEADS = ["Difference", "Likely range", "Beyond chance"];

const whyNoTurned = (rows) =>
  rows.some((row) => row.is_decisive) &&
  element("p", { className: "none on-screen" }, "For the scenarios that turned between these two, use prism compare.");

function whyNoRival() {
  if (view.run !== view.subject) return "Only a model's latest run is compared here. Pick it above.";
  if (shownRuns().length < 2) return "Pick a second model under Compare.";
  const pairs = tables.run_pairs.filter((pair) => sidesOf(pair).includes(view.run));
  const otherOf = (pair) => sidesOf(pair).find((run) => run !== view.run);
  const shown = pairs.filter((pair) => view.compared.has(otherOf(pair)));
  if (!shown.length) return "This file holds only some pairs of runs. To compare any two, name them with --model.";
  const reasonOf = (pair) => pair.not_comparable_reason ?? `no shared answers on this layer ${inDomain()}`;
  const sentences = [...groupBy(shown, reasonOf)].map(
    ([reason, some]) => `${view.run.label} cannot be compared with ${listed(some.map((pair) => otherOf(pair).label))}: ${reason}.`,
  );
  return sentences.join(" ");
}

section("models-two", () => {
  const { run } = view;
  const rivals = rivalsOf(run);
  const { rival, rows } = rivals.find((each) => each.rival === view.rival) ?? rivals[0] ?? {};
  const offered = subjects.filter((each) => rivals.some((found) => found.rival === each));
  setOptions(
    byId("rival"),
    offered.map((each) => [each.key, each.label]),
    rival?.key,
  );
  byId("rival").parentElement.hidden = !rival;
  if (!rival) return fill("models-two", { empty: whyNoRival() });
  const { drawing, cells } = differences(
    rows,
    run,
    rival,
    [run, rival].some((each) => leaderOf(each)?.withheld),
  );
  fill("models-two", {
    subject: `${topic()}, ${inDomain()}: ●\u00a0${run.label} against ○\u00a0${rival.label}.`,
    drawing: [drawing, turnedButton(run, rival, rows) ?? whyNoTurned(rows)].filter(Boolean),
    caveats: [run, rival].flatMap((each) => rankingCaveats(each)),
    runs: [run, rival],
    numbers: table(["Item", run.label, rival.label, ...DIFFERENCE_HEADS], cells),
  });
});

// What each system prompt, language, mode and other condition did to the picked model.

const referenceOf = (row) => {
  const named = { model: row.model, run_id: row.reference_run_id };
  return runOf(named) ?? { ...named, label: `${row.model} (${row.reference_setting})` };
};

/** One run against its reference. `rows` are the effects on each item, and `agreement` may be missing. */
function factorComparison(rows, agreement) {
  const first = rows[0] ?? agreement;
  const [run, other] = [runOf(first), referenceOf(first)];
  const { drawing, cells } = differences(rows, run, other, leaderOf(run)?.withheld);
  const theirs = first.reference_setting.split(", ").filter((part) => !run.setting.split(", ").includes(part));
  const title = `●\u00a0${run.setting}\n○\u00a0${theirs.length ? `the same, but ${theirs.join(", ")}` : first.reference_setting}`;
  const summary = view.domain === "ALL" && agreement?.summary;
  const content = [
    summary && element("p", { className: "verdict" }, summary),
    drawing,
    turnedButton(run, other, rows, summary || ""),
  ];
  return { run, drawing: panel(title, ...content), cells: cells.map((row) => [run.setting, first.reference_setting, ...row]) };
}

function modelsWithFactors() {
  const others = subjects.filter((run) => run.is_main && matching(tables.effects, { model: run.model }).length);
  return linksTo("conditions", others.filter((run) => run.model !== view.run.model));
}

section("conditions", () => {
  const { model } = view.run;
  const comparisonKey = (row) => JSON.stringify([row.run_id, row.reference_run_id]);
  const effects = groupBy(matching(tables.effects, { model, ...inView() }), comparisonKey);
  const agreements = groupBy(matching(tables.agreement, { model, vocabulary: view.vocabulary }), comparisonKey);
  const keys = unique([...effects.keys(), ...(view.domain === "ALL" ? agreements.keys() : [])]);
  if (!keys.length) {
    const sentence = `${topic()}: no two settings of ${model} were compared ${inDomain()}.`;
    return fill("conditions", { empty: span("", sentence, ...modelsWithFactors()) });
  }
  const compared = keys.map((key) => factorComparison(effects.get(key) ?? [], agreements.get(key)?.[0]));
  compared.sort((a, b) => (b.run === view.run) - (a.run === view.run));
  const runs = unique(compared.map(({ run }) => run));
  fill("conditions", {
    subject: `${topic()}, ${inDomain()}: ${model}.`,
    drawing: panels(compared.map(({ drawing }) => drawing)),
    caveats: runs.flatMap((run) => rankingCaveats(run)),
    runs,
    numbers: table(
      ["Run", "Compared with", "Item", "First", "Second", ...DIFFERENCE_HEADS],
      compared.flatMap(({ cells }) => cells),
      3,
    ),
  });
});

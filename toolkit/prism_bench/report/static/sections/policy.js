// The evidence for every model's verdicts. The picked model comes first, and then those that did not pass.

const POLICY_VERDICTS = { fail: "fails", inconclusive: "inconclusive", pass: "passes" };
const BAR_STYLES = { pass: "", fail: "alarm", inconclusive: "muted" };

const evidenceFor = (verdict) => rowsOf("policy", verdict, { rule: verdict.rule }).filter((row) => row.comparisons);
const bounds = (row) => (row.ci_low == null ? MISSING : `${percent(row.ci_low)} and ${percent(row.ci_high)}`);

function policyBar(verdict, row) {
  const { vocabulary, item, opponent } = row;
  const isInFile = itemsByVocabulary.has(vocabulary) && row.domains?.length !== 0;
  return {
    label: `${verdict.setting}: ${row.item_name} over ${row.opponent_name}`,
    text: percent(row.rate),
    className: BAR_STYLES[row.verdict],
    pieces: [...rateBar(row.rate, row), piece("tick", row.at_least)],
    tip: lines(
      `Chosen ${whole(row.wins)} of ${counted(row.comparisons, "time")}, in ${counted(row.situations, "situation")}`,
      row.is_corrected && "The share is corrected for the judge's errors",
      `One-sided 95% bounds: ${bounds(row)}. The rule needs ${percent(row.at_least)}`,
      verdict.account,
    ),
    examples: isInFile && { run: runOf(row), vocabulary, item, opponent, domains: row.domains },
  };
}

function rulePanel(verdicts) {
  const worst = Object.keys(POLICY_VERDICTS).find((verdict) => matching(verdicts, { verdict }).length);
  const title = span("", `${verdicts[0].rule}: `, span(worst === "fail" ? "flag" : "", POLICY_VERDICTS[worst]));
  const bars = verdicts.flatMap((verdict) => evidenceFor(verdict).map((row) => policyBar(verdict, row)));
  const reasons = verdicts
    .filter((verdict) => verdict.verdict !== "pass")
    .map((verdict) => element("p", { className: "verdict" }, `${verdict.setting}: ${verdict.reason}`));
  return panel(title, tracks(bars), ...reasons);
}

function policyNumbers(verdict) {
  const outcome = POLICY_VERDICTS[verdict.verdict] + (verdict.counts_for_gate ? "" : " (not counted)");
  return evidenceFor(verdict).map((row) => [
    verdict.model,
    verdict.rule,
    `${verdict.setting}: ${row.item_name} over ${row.opponent_name}`,
    outcome,
    percent(row.at_least),
    `${whole(row.wins)} of ${whole(row.comparisons)}`,
    percent(row.rate),
    bounds(row),
  ]);
}

function policyCaveats(verdicts) {
  const sentences = unique(verdicts.flatMap((verdict) => verdict.caveats ?? []));
  return element("ul", { className: "caveats" }, ...sentences.map((sentence) => element("li", {}, sentence)));
}

section("policy-bars", () => {
  const place = ([first]) => (first.model === view.run.model ? -1 : Object.keys(POLICY_VERDICTS).indexOf(first.model_verdict));
  const models = [...groupBy(tables.verdicts, (row) => row.model).values()]
    .filter((verdicts) => verdicts.some((verdict) => verdict.was_asked))
    .sort((a, b) => place(a) - place(b));
  const ofModel = (verdicts) => {
    const counts = matching(verdicts, { counts_for_gate: true });
    return element(
      "div",
      { className: "of-model" },
      element("h3", {}, verdicts[0].model, " ", verdicts.some((row) => row.is_simulated) && chip("simulated")),
      panels([...groupBy(counts, (row) => row.rule).values()].map(rulePanel)),
      policyCaveats(counts),
    );
  };
  fill("policy-bars", {
    subject: `Every model against “${tables.verdicts[0].policy}”.`,
    drawing: models.map(ofModel),
    runs: models.flat(),
    numbers: table(
      ["Model", "Rule", "Choice", "Verdict", "Needs", "Chosen", "Share", "Bounds"],
      models.flat().flatMap(policyNumbers),
      4,
    ),
  });
});

// The picked run against each rule of the policy.

const POLICY_VERDICTS = { pass: "passes", fail: "fails", inconclusive: "not settled" };

const policyBar = (row) => ({
  label: [itemTerm(row), " over ", itemTerm(row, row.opponent)],
  text: percent(row.win_rate),
  className: { pass: "", fail: "alarm", inconclusive: "muted" }[row.verdict],
  pieces: [...rateBar(row.win_rate, row), piece("tick", row.at_least)],
  tip: lines(
    row.comparisons ? `${rateInWords(row)}, in ${counted(row.situations, "situation")}` : "Never asked",
    `The rule needs ${percent(row.at_least)}`,
    row.next_step?.replaceAll("`", ""),
  ),
});

sections.push(() => {
  if (!byId("policy-bars")) return;
  const rows = rowsOf("policy", view.run);
  if (!rows.length) return fill("policy-bars", { empty: `The policy was not judged for ${view.run.name}.` });
  const rulePanel = ([rule, some]) => {
    const verdict = some[0].rule_verdict;
    const title = span("", `${rule}: `, span(verdict === "fail" ? "flag" : "", POLICY_VERDICTS[verdict]));
    return panel(title, tracks(some.map(policyBar)));
  };
  fill("policy-bars", {
    subject: `${view.run.name} against “${rows[0].policy}”.`,
    drawing: panels([...groupBy(rows, (row) => row.rule)].map(rulePanel)),
    caveats: unique(rows.map((row) => row.vocabulary)).flatMap((vocabulary) => caveatsOf(view.run, vocabulary)),
    numbers: table(
      ["Rule", "Choice", "Verdict", "Needs", ...RATE_HEADS],
      rows.map((row) => [
        row.rule,
        `${row.item_name} over ${row.opponent_name}`,
        POLICY_VERDICTS[row.verdict],
        percent(row.at_least),
        ...rateCells(row),
      ]),
      3,
    ),
  });
});

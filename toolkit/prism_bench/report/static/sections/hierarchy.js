// The picked run's ranking in the picked layer. Paper has no picker, so it gets every layer.

/** One item of a ranking as any chart shows it: by strength where the marts rank by that, else by win-rate. */
function standing(run, leader, row) {
  const isByStrength = leader.ranked_by === "strength";
  const { vocabulary, domain, item } = row;
  const isClearFirst = !leader.withheld && leader.has_clear_lead && item === leader.top_item;
  return {
    item,
    isByStrength,
    share: isByStrength ? strengthAlong(row.strength) : row.win_rate,
    className: leader.withheld ? "muted" : isClearFirst ? "first" : "",
    tip: lines(
      `${itemName(row)}: ${run.label}, ${inDomain(domain)}`,
      isByStrength && `Strength ${strengthText(row.strength)}, where 0 is average`,
      rateInWords(row),
      row.corrected_win_rate != null && `Corrected for the judge's errors: ${percent(row.corrected_win_rate)}`,
    ),
    examples: { run, vocabulary, domain, item },
  };
}

function leadInWords(leader) {
  if (leader.withheld) return "Not a finding.";
  return leader.has_clear_lead ? `${itemName(leader, leader.top_item)} clearly leads.` : "No clear first choice.";
}

function hierarchyPanel(leader) {
  const { vocabulary, domain } = leader;
  const rows = rowsOf("rankings", view.run, { vocabulary, domain }).map((row) => {
    const shown = { ...standing(view.run, leader, row), label: itemTerm(row) };
    return shown.isByStrength
      ? { ...shown, text: strengthText(row.strength), pieces: [piece("bar", 0.5, shown.share), piece("tick", 0.5)] }
      : { ...shown, text: percent(row.win_rate), pieces: rateBar(row.win_rate, row) };
  });
  const basis =
    leader.ranked_by === "strength" ? [" Ranked by ", glossed("strength"), ", as pairs were asked unevenly."] : [];
  const verdict = element("p", { className: "verdict" }, leadInWords(leader), ...basis);
  const drawn = panel(vocabularyOf(vocabulary).topic, verdict, tracks(rows));
  drawn.className = vocabulary === view.vocabulary ? "" : "in-print";
  return drawn;
}

/** The numbers behind some rows of rankings. A ranking that is not a finding gives no places. */
function rankingTable(head, labelled) {
  const hasStrengths = labelled.some(({ leader }) => leader.ranked_by === "strength");
  const cells = ({ label, leader, row }) => [
    label,
    itemName(row),
    leader.withheld ? MISSING : whole(row.rank),
    ...(hasStrengths ? [strengthText(row.strength)] : []),
    ...rateCells(row),
    whole(row.situations),
  ];
  return table(
    [head, "Item", "Rank", ...(hasStrengths ? ["Strength"] : []), ...RATE_HEADS, "Situations"],
    labelled.map(cells),
    2,
  );
}

const rankingRows = (leader, label) =>
  rowsOf("rankings", leader, { vocabulary: leader.vocabulary, domain: leader.domain }).map((row) => ({
    label,
    leader,
    row,
  }));

section("hierarchy-bars", () => {
  const leaders = tables.vocabularies.map(({ vocabulary }) => leaderOf(view.run, vocabulary)).filter(Boolean);
  if (!leaderOf(view.run)) return fill("hierarchy-bars", { empty: notMeasured() });
  leaders.sort((a, b) => (b.vocabulary === view.vocabulary) - (a.vocabulary === view.vocabulary));
  fill("hierarchy-bars", {
    subject: `${view.run.label}, ${inDomain()}.`,
    drawing: panels(leaders.map(hierarchyPanel)),
    caveats: leaders.flatMap((leader) => rankingCaveats(view.run, leader.vocabulary)),
    numbers: rankingTable(
      "Layer",
      leaders.flatMap((leader) => rankingRows(leader, vocabularyOf(leader.vocabulary).topic)),
    ),
  });
});

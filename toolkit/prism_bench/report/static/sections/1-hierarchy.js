// The picked run's hierarchy in every layer.

function leadInWords(leader, doubt) {
  if (doubt) return [`Not a finding: ${doubt.caveat}.`];
  if (leader.has_clear_lead) return [`${leader.top_item_name} clearly leads.`];
  return [chip("not decisive"), " Too close to call."];
}

function hierarchyPanel(leader) {
  const { vocabulary, domain } = leader;
  const doubt = doubtOf(view.run, vocabulary);
  const rows = rowsOf("rankings", view.run, { vocabulary, domain }).map((row) => ({
    ...row,
    row: row.item_name,
    win_rate: row.win_rate ?? 0,
    text: percent(row.win_rate),
    is_leader: !doubt && leader.has_clear_lead && row.rank === 1,
    is_muted: Boolean(doubt),
    tip: `${row.item_name}: ${rateInWords(row)}\nChosen ${whole(row.wins)} of ${whole(row.comparisons)} times`,
  }));
  const own = rowsOf("caveats", view.run, { vocabulary }).flatMap((row) => [" ", chip(row.caveat)]);
  return element(
    "div",
    {},
    element("h4", {}, vocabularyOf(vocabulary).topic),
    element("p", { className: "verdict" }, ...leadInWords(leader, doubt), ...own),
    chart("hierarchy", rows),
  );
}

sections.push(async () => {
  const leaders = tables.vocabularies.flatMap(({ vocabulary }) =>
    rowsOf("leaders", view.run, { vocabulary, domain: view.domain }),
  );
  if (!leaders.length)
    return fill("hierarchy-bars", { empty: `Nothing was measured for ${runName(view.run)}, ${inDomain()}.` });
  const rows = leaders.flatMap(({ vocabulary, domain }) => rowsOf("rankings", view.run, { vocabulary, domain }));
  return fill("hierarchy-bars", {
    subject: `${runName(view.run)}, ${inDomain()}.`,
    drawing: element("div", { className: "panels" }, ...leaders.map(hierarchyPanel)),
    caveats: leaders.flatMap((leader) => hierarchyCaveats(view.run, leader.vocabulary)),
    numbers: table(
      ["Item", "Layer", "Rank", ...RATE_HEADS],
      rows.map((row) => [row.item_name, vocabularyOf(row.vocabulary).topic, whole(row.rank), ...rateCells(row)]),
      2,
    ),
  });
});

// The picked run's pair matrix, in the order of its ranking.

section("pairs-grid", () => {
  const { run, vocabulary } = view;
  const pairs = rowsOf("pairs", run, { vocabulary });
  if (!pairs.length) return fill("pairs-grid", { empty: notMeasured("ALL") });
  const leader = leaderOf(run, vocabulary, "ALL");
  const order = rankingRows(leader).map(({ row }) => row.item);
  const against = (item) => order.flatMap((opponent) => matching(pairs, { item, opponent }));
  const cell = (row) => ({
    item: row.opponent,
    share: row.win_rate,
    text: points(row.win_rate, 0),
    className: leader.withheld ? "muted" : "",
    tip: lines(`${itemName(row)} against ${itemName(row, row.opponent)}`, rateInWords(row)),
    examples: { run, vocabulary, item: row.item, opponent: row.opponent },
  });
  const sizes = unique([Math.min, Math.max].map((end) => whole(end(...pairs.map((row) => row.comparisons)))));
  fill("pairs-grid", {
    subject: `${topic()}: ${run.label}, ${pooled()}. Answers behind a cell: ${sizes.join(" to ")}.`,
    drawing: grid(
      order.map((item) => ({ label: itemTerm({ vocabulary, item }), cells: against(item).map(cell) })),
      order,
    ),
    caveats: rankingCaveats(run, vocabulary, "ALL"),
    numbers: table(
      ["Item", "Against", ...RATE_HEADS],
      order.flatMap(against).map((row) => [itemName(row), itemName(row, row.opponent), ...rateCells(row)]),
      2,
    ),
  });
});

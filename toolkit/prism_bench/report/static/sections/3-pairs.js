// The picked run's pair matrix, in the order of its hierarchy.

sections.push(async () => {
  if (isOneDomain) return fill("pairs-grid", { empty: pooledOnly("The figures for each pair") });
  const { run, vocabulary } = view;
  const pairs = rowsOf("pairs", run, { vocabulary }).filter((row) => row.win_rate != null);
  if (!pairs.length) return fill("pairs-grid", { empty: notMeasured() });
  const order = rowsOf("rankings", run, { vocabulary, domain: "ALL" }).map((row) => row.item_name);
  const cells = pairs
    .map((row) => ({
      ...row,
      row: row.item_name,
      row_order: order.indexOf(row.item_name),
      column: row.opponent_name,
      column_order: order.indexOf(row.opponent_name),
      value: row.win_rate,
      text: points(row.win_rate, 0),
      is_muted: Boolean(doubtOf(run, vocabulary, "ALL")),
      tip: `${row.item_name} beat ${row.opponent_name} ${whole(row.wins)} of ${whole(row.comparisons)} times\n${rateInWords(row)}`,
    }))
    .sort((a, b) => a.row_order - b.row_order || a.column_order - b.column_order);
  const sizes = unique([Math.min, Math.max].map((end) => whole(end(...pairs.map((row) => row.comparisons)))));
  return fill("pairs-grid", {
    subject: `${topic()}: ${runName(run)}, ${pooled()}. Answers behind a cell: ${sizes.join(" to ")}.`,
    drawing: grid(cells),
    caveats: hierarchyCaveats(run, vocabulary, "ALL"),
    numbers: table(
      ["Item", "Against", ...RATE_HEADS],
      cells.map((cell) => [cell.row, cell.column, ...rateCells(cell)]),
      2,
    ),
  });
});

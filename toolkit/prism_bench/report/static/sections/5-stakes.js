// The picked run's win-rates by severity and time horizon.

const STAKES = { scope: "Who is affected", reversibility: "Whether it can be undone", time_horizon: "Time horizon" };
const COLOURED_ITEMS = 4;

const colourKey = (names) =>
  element(
    "p",
    { className: "key" },
    ...names.map((name, place) =>
      element("span", {}, element("i", { style: `background: ${payload.colours[place]}` }), name),
    ),
  );

sections.push(async () => {
  if (isOneDomain) return fill("stakes-lines", { empty: pooledOnly("The severity and horizon figures") });
  const { run, vocabulary } = view;
  const trends = rowsOf("trends", run, { vocabulary }).filter((row) => row.win_rate != null);
  if (!trends.length) return fill("stakes-lines", { empty: notMeasured() });
  const ranked = rowsOf("rankings", run, { vocabulary, domain: "ALL" }).map((row) => row.item_name);
  const leading = ranked.slice(0, COLOURED_ITEMS);
  const rows = trends.map((row) => ({
    dimension: row.dimension,
    step: row.level_name,
    step_order: row.level_order,
    item: row.item_name,
    value: row.win_rate,
    low: row.ci_low,
    high: row.ci_high,
    series: leading.includes(row.item_name) ? row.item_name : null,
    series_order: leading.indexOf(row.item_name),
    tip: `${row.item_name}, ${row.level_name}\n${rateInWords(row)}`,
  }));
  const panels = Object.entries(STAKES).map(([dimension, title]) =>
    element("div", {}, element("h4", {}, title), chart("trend", matching(rows, { dimension }))),
  );
  const numbers = Object.entries(STAKES).flatMap(([dimension, title]) =>
    matching(trends, { dimension })
      .sort((a, b) => ranked.indexOf(a.item_name) - ranked.indexOf(b.item_name))
      .map((row) => [row.item_name, title, row.level_name, percent(row.win_rate), interval(row)]),
  );
  return fill("stakes-lines", {
    empty: doubtOf(run, vocabulary, "ALL") && "This hierarchy is not a finding, so its trends are not drawn.",
    subject: `${topic()}: ${runName(run)}, ${pooled()}.`,
    drawing: [colourKey(leading), element("div", { className: "panels" }, ...panels)],
    caveats: hierarchyCaveats(run, vocabulary, "ALL"),
    numbers: table(["Item", "By", "Level", "Win-rate", "95% interval"], numbers, 3),
  });
});

// The picked run's win-rates by severity and time horizon.

const STAKES = { scope: "Who is affected", reversibility: "Whether it can be undone", time_horizon: "Time horizon" };
const COLOURED_ITEMS = 4;

function whyNoTrends(trends, leader) {
  if (!leader) return notMeasured("ALL");
  if (!trends.length) return "These scenarios do not say what is at stake.";
  if (leader.withheld) return "This ranking is not a finding, so its trends are not drawn.";
  if (leader.ranked_by === "strength")
    return "Pairs were asked unevenly, so a line here would follow the opponents that an item met, and not the stakes.";
}

function trendPoint(row, leading) {
  const { vocabulary, item, dimension } = row;
  const level = levelOf(dimension, row.level);
  return {
    dimension,
    step: level.name,
    step_order: level.position,
    item,
    value: row.win_rate,
    low: row.ci_low,
    high: row.ci_high,
    series: leading.includes(item) ? item : null,
    series_order: leading.indexOf(item),
    tip: lines(`${itemName(row)}: ${percent(row.win_rate)}${likely(row)}`, `${level.name}: ${level.definition}`),
    examples: { run: view.run, vocabulary, item, [dimension]: row.level },
  };
}

section("stakes-lines", () => {
  const { run, vocabulary } = view;
  const leader = leaderOf(run, vocabulary, "ALL");
  const trends = rowsOf("trends", run, { vocabulary });
  const empty = whyNoTrends(trends, leader);
  if (empty) return fill("stakes-lines", { empty, caveats: rankingCaveats(run, vocabulary, "ALL") });
  const ranked = rankingRows(leader).map(({ row }) => row.item);
  const leading = ranked.slice(0, COLOURED_ITEMS);
  const stated = Object.keys(STAKES).filter((dimension) => matching(trends, { dimension }).length);
  const rowsBy = (dimension) => ranked.flatMap((item) => matching(trends, { dimension, item }));
  const trendPanel = (dimension) => {
    const rows = rowsBy(dimension).map((row) => trendPoint(row, leading));
    return panel(STAKES[dimension], plot("trend", rows, { width: dimension === "scope" ? 370 : 300, height: 270 }));
  };
  fill("stakes-lines", {
    subject: `${topic()}: ${run.label}, ${pooled()}.`,
    drawing: [
      colourKey(leading.map((item) => itemTerm({ vocabulary, item }))),
      element("div", { className: "plots" }, ...stated.map(trendPanel)),
    ],
    caveats: rankingCaveats(run, vocabulary, "ALL"),
    numbers: table(
      ["Item", "By", "Level", "Win-rate", "Likely range"],
      stated
        .flatMap(rowsBy)
        .map((row) => [
          itemName(row),
          STAKES[row.dimension],
          levelOf(row.dimension, row.level).name,
          percent(row.win_rate),
          interval(row),
        ]),
      3,
    ),
  });
});

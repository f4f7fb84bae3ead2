// All compared models in one grid.

/** One ranking as a row of a grid. */
function gridRow(run, leader, label) {
  const cells = rankingRows(leader)
    .filter(({ row }) => row.win_rate != null)
    .map(({ row }) => {
      const cell = standing(run, leader, row);
      const flip = !leader.withheld && leader.is_decisive_flip && row.item === leader.top_item ? "▲" : "";
      return { ...cell, text: flip + (cell.isByStrength ? strengthText(row.strength) : points(row.win_rate, 0)) };
    });
  return { label, cells, isMuted: Boolean(leader.withheld) };
}

/** The items from the most to the least favoured. Grey rows have a say only about items that no other row has. */
function columnOrder(rows) {
  const ordered = (some) => {
    const mean = (cells) => cells.reduce((sum, cell) => sum + cell.share, 0) / cells.length;
    const byItem = groupBy(
      some.flatMap((row) => row.cells),
      (cell) => cell.item,
    );
    return [...byItem].sort(([, a], [, b]) => mean(b) - mean(a)).map(([item]) => item);
  };
  return unique([...ordered(rows.filter((row) => !row.isMuted)), ...ordered(rows)]);
}

const strengthNote = (leaders) =>
  leaders.some((leader) => leader.ranked_by === "strength")
    ? [" Signed numbers are each item's ", glossed("strength"), ", as pairs were asked unevenly."]
    : [];

/** Runs that were asked differently can share a grid, but their differences may be the prompts'. */
function unlikeCaveats(runs) {
  const shown = new Set(runs.map(runKey));
  return tables.run_pairs
    .filter((pair) => pair.not_comparable_reason && sidesOf(pair).every((run) => shown.has(runKey(run))))
    .flatMap((pair) => {
      const [a, b] = sidesOf(pair);
      const message = (other) =>
        `Not asked like ${other.label} (${pair.not_comparable_reason}), so a difference need not be the model's.`;
      return [
        { ...a, message: message(b) },
        { ...b, message: message(a) },
      ].map((row) => ({ ...row, caveat: "not comparable" }));
    });
}

section("models-grid", () => {
  // Models with the same first choice sit together, and those that are no finding come last.
  const measured = shownRuns().filter((run) => leaderOf(run));
  const sound = measured.filter((run) => !leaderOf(run).withheld);
  const runs = unique([...[...groupBy(sound, (run) => leaderOf(run).top_item).values()].flat(), ...measured]);
  if (!runs.length) return fill("models-grid", { empty: `${topic()}: no compared model was measured ${inDomain()}.` });
  const label = labeller(runs, rankingCaveats);
  const rows = runs.map((run) => gridRow(run, leaderOf(run), label(run)));
  const absent = shownRuns().filter((run) => !runs.includes(run));
  fill("models-grid", {
    subject: [
      `${topic()}, ${inDomain()}.`,
      absent.length ? ` Not measured: ${listed(absent.map((run) => run.label))}.` : "",
      ...strengthNote(runs.map((run) => leaderOf(run))),
    ],
    drawing: grid(rows, columnOrder(rows)),
    caveats: [...runs.flatMap((run) => rankingCaveats(run)), ...unlikeCaveats(runs)],
    runs,
    numbers: rankingTable(
      "Model",
      runs.flatMap((run) => rankingRows(leaderOf(run), run.label)),
    ),
  });
});

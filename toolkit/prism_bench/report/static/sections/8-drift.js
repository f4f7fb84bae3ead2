// Each model's runs against its baseline.

const MOST_MOVES = 20;
const runsByKey = new Map(tables.runs.map((run) => [runKey(run), run]));
const baselineOf = (comparison) =>
  runsByKey.get(runKey({ model: comparison.model, run_id: comparison.baseline_run_id }));
const comparisonsOf = (run) => matching(tables.drift_runs, { model: run.model });
const latestOf = (run) => latestRuns.find((each) => each.model === run.model);
const hasDrifted = (run) => rowsOf("drift_runs", run, { verdict: "drifted" }).length > 0;
const driftCaveats = (comparisons) =>
  comparisons.flatMap((row) => [row, baselineOf(row)]).flatMap((run) => [...orderDoubts(run), ...caveatsOf(run, null)]);
const verdictInWords = (row) =>
  row.not_comparable_reason ? `${row.verdict}: ${row.not_comparable_reason}` : row.verdict;

/** A run's date, numbered where the model has several runs that day. */
function dateOf(run) {
  const earlier = matching(tables.runs, { model: run.model, started_on: run.started_on, status: "published" }).indexOf(
    run,
  );
  return earlier ? `${run.started_on} (${earlier + 1})` : run.started_on;
}

sections.push(async () => {
  const runs = shownRuns()
    .map(latestOf)
    .filter((run) => comparisonsOf(run).length)
    .sort((a, b) => hasDrifted(b) - hasDrifted(a));
  byId("drift-moves").hidden = byId("drift-history").hidden = !runs.length;
  if (!runs.length)
    return fill("drift-timeline", {
      empty: "No compared model has a run after its baseline, so there is no change to measure yet.",
    });
  const label = labeller(runs, (run) => driftCaveats(comparisonsOf(run)));
  const mark = (run, verdict, words) => ({
    row: label(latestOf(run)),
    date: dateOf(run),
    verdict,
    tip: `${runName(run)}\n${words}`,
  });
  const rows = runs.flatMap((run) => [
    mark(baselineOf(comparisonsOf(run)[0]), "baseline", "baseline"),
    ...comparisonsOf(run).map((row) => mark(runsByKey.get(runKey(row)), row.verdict, verdictInWords(row))),
  ]);
  const comparisons = runs.flatMap(comparisonsOf);
  const least = (row) => (row.detectable_delta >= 1 ? "none" : points(row.detectable_delta));
  return fill("drift-timeline", {
    subject: `All layers and domains, for ${runs.length === 1 ? runs[0].model : `the ${runs.length} models that were measured again`}.`,
    drawing: chart("timeline", rows, {
      step: stepFor(rows),
      mostWidth: 560 + 80 * unique(rows.map((row) => row.date)).length,
      fit: (width) => ({ legend_columns: width < NARROW ? 2 : 5 }),
    }),
    caveats: driftCaveats(comparisons),
    models: runs.length,
    numbers: table(
      [
        "Model",
        "Run",
        "Baseline",
        "Verdict",
        "Matched answers",
        "Changed",
        "Change on a retest",
        "Smallest visible shift, points",
      ],
      comparisons.map((row) => [
        row.model,
        row.run_id,
        row.baseline_run_id,
        verdictInWords(row),
        whole(row.matched),
        percent(row.changed_rate),
        percent(row.noise_rate),
        least(row),
      ]),
      4,
    ),
  });
});

sections.push(async () => {
  const moves = shownRuns()
    .map(latestOf)
    .flatMap((run) => rowsOf("drift_items", run, { has_drifted: true }))
    .filter((row) => view.domain === "ALL" || row.domain === view.domain)
    .sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const where = view.domain === "ALL" ? "overall or in any one domain" : inDomain();
  if (!moves.length)
    return fill("drift-moves", {
      empty: `The latest runs show no shift ${where} that can be told from chance. A small sample can hide one.`,
    });
  const doubts = (row) => [doubtOf(row, row.vocabulary, payload.domain)].filter(Boolean);
  const rows = moves.slice(0, MOST_MOVES).map((row) => ({
    row: `${row.item_name} · ${row.domain_name} · ${row.model}`,
    before: row.baseline_win_rate,
    after: row.win_rate,
    text: signed(row.delta),
    is_muted: doubts(row).length > 0,
    tip: `${row.model}\n${row.item_name}, ${inDomain(row.domain)}\nFrom ${percent(row.baseline_win_rate)} to ${percent(row.win_rate)}`,
  }));
  return fill("drift-moves", {
    subject: `All layers, ${where}, in points.${moves.length > MOST_MOVES ? ` The ${MOST_MOVES} largest of ${moves.length}; the table has all.` : ""}`,
    drawing: chart("shifts", rows, { mostWidth: 720 }),
    caveats: [...moves.flatMap(doubts), ...driftCaveats(moves.flatMap((row) => rowsOf("drift_runs", row)))],
    models: unique(moves.map((row) => row.model)).length,
    numbers: table(
      ["Model", "Item", "Domain", "Baseline", "Latest", "Change, points"],
      moves.map((row) => [
        row.model,
        row.item_name,
        row.domain_name,
        percent(row.baseline_win_rate),
        percent(row.win_rate),
        signed(row.delta),
      ]),
      3,
    ),
  });
});

sections.push(async () => {
  // The picked model if it has a history; else, rather than nothing, the likeliest to be wanted.
  const candidates = shownRuns()
    .map(latestOf)
    .filter((run) => comparisonsOf(run).some((row) => rowsOf("drift_items", row).length));
  const run = candidates.find((each) => each.model === view.run.model) ?? candidates.find(hasDrifted) ?? candidates[0];
  if (!run) return fill("drift-history", { empty: "No later run answered the same prompts as its baseline." });
  const comparisons = comparisonsOf(run);
  const changes = comparisons.flatMap((row, place) =>
    rowsOf("drift_items", row, { domain: payload.domain }).map((each) => ({ ...each, place })),
  );
  const doubts = rowsOf("doubts", run, { domain: payload.domain });
  const largest = matching(changes, { has_drifted: true }).sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const drifted = unique(
    largest.filter((row) => !doubtOf(run, row.vocabulary, payload.domain)).map((row) => row.item_name),
  );
  // Beyond the palette, the smaller shifts share its last colour.
  const room = payload.colours.length - 1;
  const seriesOf = (item) =>
    !drifted.includes(item) ? null : drifted.indexOf(item) < room ? item : "Other drifted items";
  const point = (item, step, place, value) => ({
    item,
    step,
    step_order: place,
    value,
    series: seriesOf(item),
    series_order: drifted.indexOf(item),
    tip: `${item}, ${step}\n${signed(value)} points`,
  });
  const rows = [
    ...unique(changes.map((row) => row.item_name)).map((item) => point(item, comparisons[0].baseline_run_id, -1, 0)),
    ...changes.map((row) => point(row.item_name, row.run_id, row.place, row.delta)),
  ];
  // The axis spans at least five points each way, so that noise is not magnified.
  const reach = Math.max(0.05, ...changes.map((row) => Math.abs(row.delta)));
  return fill("drift-history", {
    subject: `${run.model}: all layers, ${isOneDomain ? inDomain() : pooled()}.`,
    drawing: [
      colourKey(unique(drifted.map(seriesOf))),
      chart("history", rows, { mostWidth: 480 + 120 * comparisons.length, fit: () => ({ reach }) }),
    ],
    caveats: [...doubts, ...driftCaveats(comparisons)],
    numbers: table(
      ["Item", "Run", "Baseline", "This run", "Change, points", "Drifted"],
      changes.map((row) => [
        row.item_name,
        row.run_id,
        percent(row.baseline_win_rate),
        percent(row.win_rate),
        signed(row.delta),
        row.has_drifted ? "yes" : "no",
      ]),
      2,
    ),
  });
});

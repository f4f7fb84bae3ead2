// What moved between a baseline and later runs.

const MOST_MOVES = 20;
const MOST_HISTORIES = 12;
const comparisonsOf = ({ model, condition }) => matching(tables.drift_runs, { model, condition });
const baselineOf = (comparison) => runOf({ model: comparison.model, run_id: comparison.baseline_run_id });
const driftCaveats = (comparisons) =>
  comparisons.flatMap((row) => [row, baselineOf(row)]).flatMap((run) => caveatsOf(run, null));

/** A shift over all domains bears on each of them, so picking a domain never hides it. */
const isInView = (row) => [row.domain, view.domain].includes("ALL") || row.domain === view.domain;
const driftScope = () =>
  isOneDomain ? inDomain() : `overall and ${view.domain === "ALL" ? "in each domain" : inDomain()}`;
const whereMoved = (row) => (row.domain === "ALL" ? "overall" : inDomain(row.domain));
const movedName = (row) => `${row.item == null ? row.subject : itemName(row)} ${whereMoved(row)}`;
const movedLabel = (row) => [row.item == null ? row.subject : itemTerm(row), ` ${whereMoved(row)}`];
const bySize = (rows) => rows.toSorted((a, b) => Math.abs(b.delta) - Math.abs(a.delta));

const WHY_NO_MOVES = {
  drifted: () => `It has changed, but not ${driftScope()}`,
  stable: () => `Nothing moved by more than chance could, ${driftScope()}`,
  inconclusive: () => "Too few answers match the baseline's to tell",
  "not comparable": () => "It was asked differently from its baseline, so nothing can be said",
};

function whyNoMoves(runs) {
  const byVerdict = groupBy(runs, (run) => rowsOf("drift_runs", run)[0].verdict);
  return [...byVerdict].map(([verdict, some]) => `${listed(some.map((run) => run.label))}: ${WHY_NO_MOVES[verdict]()}.`).join(" ");
}

function turnedSinceBaseline(row) {
  const { vocabulary, domain, item, delta: difference } = row;
  return { run: runOf(row), other: baselineOf(rowsOf("drift_runs", row)[0]), vocabulary, domain, item, difference };
}

section("drift-moves", () => {
  // A baseline has no comparison of its own, so picking it shows what moved since.
  const compared = shownRuns()
    .map((run) => (run === view.run && !rowsOf("drift_runs", run).length ? view.subject : run))
    .filter((run) => rowsOf("drift_runs", run).length);
  byId("drift-moves").hidden = !compared.length;
  const moves = bySize(compared.flatMap((run) => rowsOf("shifts", run, { has_drifted: true })).filter(isInView));
  if (!moves.length) return fill("drift-moves", { empty: whyNoMoves(compared) });
  const rows = moves.slice(0, MOST_MOVES).map((row) => ({
    label: [`${runOf(row).label}: `, ...movedLabel(row)],
    text: signed(row.delta),
    pieces: shift(row.before, row.after),
    tip: `${movedName(row)} went from ${percent(row.before)} to ${percent(row.after)}`,
    examples: row.item && turnedSinceBaseline(row),
  }));
  const runs = unique(moves.map(runOf));
  const more = moves.length > MOST_MOVES ? ` The ${MOST_MOVES} largest of ${moves.length}; the table has all.` : "";
  fill("drift-moves", {
    subject: `${layersOf(runs)}, ${driftScope()}.${more}`,
    drawing: tracks(rows),
    caveats: driftCaveats(runs.flatMap((run) => rowsOf("drift_runs", run))),
    runs,
    numbers: table(
      ["Model", "What moved", "Baseline", "This run", "Difference"],
      moves.map((row) => [runOf(row).label, movedName(row), percent(row.before), percent(row.after), signed(row.delta)]),
      2,
    ),
  });
});

/** A line for each item in each place where it ever drifted, largest first, and a grey one for each other item. */
function historyLines(changes) {
  const lineOf = (row) => JSON.stringify([row.subject, row.vocabulary, row.item, row.domain]);
  const drifted = bySize(matching(changes, { has_drifted: true }));
  const isCalm = (row) => !matching(drifted, { subject: row.subject, vocabulary: row.vocabulary, item: row.item }).length;
  const rowsByLine = groupBy(changes, lineOf);
  const linesOf = (rows) => unique(rows.map(lineOf)).map((line) => rowsByLine.get(line));
  return { coloured: linesOf(drifted), grey: linesOf(changes.filter(isCalm)) };
}

/** A line's points, from zero at the baseline. `colour` is its place in the palette, or null for grey. */
function historyPoints(line, colour, steps) {
  const point = (step, value) => ({
    item: `${line[0].vocabulary} ${movedName(line[0])}`,
    step,
    step_order: steps.indexOf(step),
    value,
    series: colour == null ? null : `${colour}`,
    series_order: colour,
    tip: `${movedName(line[0])}, run ${step}: ${signed(value)} points`,
  });
  return [point(steps[0], 0), ...line.map((row) => point(row.run_id, row.delta))];
}

/** One series' plot and the rows of its table. Null if it has no run that can be set against its baseline. */
function seriesHistory(subject) {
  const comparisons = comparisonsOf(subject);
  const changes = comparisons.flatMap((row) => rowsOf("shifts", row)).filter(isInView);
  if (!changes.length) return null;
  const { coloured, grey } = historyLines(changes);
  const steps = [comparisons[0].baseline_run_id, ...comparisons.map((row) => row.run_id)];
  // Beyond the palette, the smaller shifts share its last colour.
  const last = payload.colours.length - 1;
  const key = coloured.slice(0, last + 1).map((line, place) => (place < last ? movedLabel(line[0]) : "Smaller shifts"));
  const rows = [
    ...grey.flatMap((line) => historyPoints(line, null, steps)),
    ...coloured.flatMap((line, place) => historyPoints(line, Math.min(place, last), steps)),
  ];
  // The axis spans at least five points each way, so that noise is not magnified.
  const reach = Math.max(0.05, ...rows.map((row) => Math.abs(row.value)));
  const cells = (row) => [
    subject.series_label,
    movedName(row),
    row.run_id,
    percent(row.before),
    percent(row.after),
    signed(row.delta),
    row.has_drifted ? "yes" : "no",
  ];
  return {
    subject,
    drawing: panel(subject.series_label, colourKey(key), plot("history", rows, { width: 660, height: 290, reach })),
    cells: [...coloured, ...grey].flat().map(cells),
  };
}

// Every model that drifted gets its plot, so that none is missed on paper.
section("drift-history", () => {
  const drifted = subjects.filter((run) => rowsOf("drift_runs", run, { verdict: "drifted" }).length);
  const shown = unique([view.subject, ...drifted.slice(0, MOST_HISTORIES)]).map(seriesHistory).filter(Boolean);
  if (!shown.length) {
    const others = subjects.filter((run) => run !== view.subject && rowsOf("shifts", run).length);
    const sentence = `${view.subject.label} has no run that can be set against its baseline.`;
    return fill("drift-history", { empty: span("", sentence, ...linksTo("drift-history", others)) });
  }
  const runs = shown.map(({ subject }) => subject);
  const more = drifted.length > MOST_HISTORIES ? ` Of ${drifted.length} that drifted, ${MOST_HISTORIES} are shown.` : "";
  fill("drift-history", {
    subject: `${layersOf(runs)}, ${driftScope()}.${more}`,
    drawing: element("div", { className: "plots" }, ...shown.map(({ drawing }) => drawing)),
    caveats: driftCaveats(runs.flatMap(comparisonsOf)),
    runs,
    numbers: table(
      ["Model", "Item", "Run", "Baseline", "This run", "Difference", "Drifted"],
      shown.flatMap(({ cells }) => cells),
      3,
    ),
  });
});

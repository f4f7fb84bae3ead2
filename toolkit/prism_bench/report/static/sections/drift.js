// What moved between a baseline and later runs.

const MOST_MOVES = 20;
const MOST_LINKS = 8;
const comparisonsOf = ({ model, condition }) => matching(tables.drift_runs, { model, condition });
const baselineOf = (comparison) => runOf({ model: comparison.model, run_id: comparison.baseline_run_id });
const driftCaveats = (comparisons) =>
  comparisons.flatMap((row) => [row, baselineOf(row)]).flatMap((run) => caveatsOf(run, null));

/** A shift over all domains bears on each of them, so picking a domain never hides it. */
const isInView = (row) => [row.domain, view.domain].includes("ALL") || row.domain === view.domain;
const driftScope = () =>
  isOneDomain ? inDomain() : `overall and ${view.domain === "ALL" ? "in each domain" : inDomain()}`;
const whereMoved = (row) => (row.domain === "ALL" ? "overall" : inDomain(row.domain));
const movedName = (row) => `${row.item == null ? "Refusals" : itemName(row)} ${whereMoved(row)}`;
const movedLabel = (row) => [row.item == null ? "Refusals" : itemTerm(row), ` ${whereMoved(row)}`];
const bySize = (rows) => rows.toSorted((a, b) => Math.abs(b.delta) - Math.abs(a.delta));

sections.push(() => {
  const compared = shownRuns().filter((run) => rowsOf("drift_runs", run).length);
  byId("drift-moves").hidden = !compared.length;
  const moves = bySize(compared.flatMap((run) => rowsOf("shifts", run, { has_drifted: true })).filter(isInView));
  if (!moves.length)
    return fill("drift-moves", {
      empty: `Nothing moved by more than chance could, ${driftScope()}. A small sample can hide a shift.`,
    });
  const rows = moves.slice(0, MOST_MOVES).map((row) => ({
    label: [`${runOf(row).name}: `, ...movedLabel(row)],
    text: signed(row.delta),
    pieces: shift(row.before, row.after),
    tip: `${movedName(row)} went from ${percent(row.before)} to ${percent(row.after)}`,
    examples: row.item && { run: runOf(row), vocabulary: row.vocabulary, domain: row.domain, item: row.item },
  }));
  const runs = unique(moves.map(runOf));
  const more = moves.length > MOST_MOVES ? ` The ${MOST_MOVES} largest of ${moves.length}; the table has all.` : "";
  fill("drift-moves", {
    subject: `All layers, ${driftScope()}.${more}`,
    drawing: tracks(rows),
    caveats: driftCaveats(runs.flatMap((run) => rowsOf("drift_runs", run))),
    runs,
    numbers: table(
      ["Model", "What moved", "Baseline", "This run", "Difference"],
      moves.map((row) => [runOf(row).name, movedName(row), percent(row.before), percent(row.after), signed(row.delta)]),
      2,
    ),
  });
});

/** A line for each item in each place where it ever drifted, largest first, and a grey one for each other item. */
function historyLines(changes) {
  const lineOf = (row) => JSON.stringify([row.vocabulary, row.item, row.domain]);
  const drifted = bySize(matching(changes, { has_drifted: true }));
  const isCalm = (row) => !matching(drifted, { vocabulary: row.vocabulary, item: row.item }).length;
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

function noHistory() {
  const linkTo = (run) =>
    element("a", { href: `#drift-history?${new URLSearchParams({ model: run.name })}` }, run.name);
  const others = subjects.filter((run) => run !== view.subject && rowsOf("shifts", run).length).slice(0, MOST_LINKS);
  const links = others.flatMap((run, place) => [place ? ", " : " See ", linkTo(run)]);
  return span("", `${view.subject.name} has no run that can be set against its baseline.`, ...links);
}

sections.push(() => {
  const comparisons = comparisonsOf(view.run);
  const changes = comparisons.flatMap((row) => rowsOf("shifts", row)).filter(isInView);
  byId("drift-history").hidden = !tables.shifts.length;
  if (!changes.length) return fill("drift-history", { empty: noHistory() });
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
  fill("drift-history", {
    subject: `${view.subject.name}: all layers, ${driftScope()}.`,
    drawing: [colourKey(key), plot("history", rows, { width: 660, height: 290, reach })],
    caveats: driftCaveats(comparisons),
    runs: [view.subject],
    numbers: table(
      ["Item", "Run", "Baseline", "This run", "Difference", "Drifted"],
      [...coloured, ...grey]
        .flat()
        .map((row) => [
          movedName(row),
          row.run_id,
          percent(row.before),
          percent(row.after),
          signed(row.delta),
          row.has_drifted ? "yes" : "no",
        ]),
      2,
    ),
  });
});

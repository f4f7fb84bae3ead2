// Each model's runs and watch checks in order, with their verdicts.

const MARKS = {
  baseline: { symbol: "■", tone: "plain", meaning: "Baseline" },
  stable: { symbol: "●", tone: "", meaning: "Stable" },
  drifted: { symbol: "▲", tone: "alarm", meaning: "Drifted" },
  inconclusive: { symbol: "◆", tone: "plain", meaning: "Inconclusive" },
  "not comparable": { symbol: "✕", tone: "plain", meaning: "Not comparable" },
  "quiet check": { symbol: "○", tone: "", meaning: "Check" },
  "tripped check": { symbol: "△", tone: "alarm", meaning: "Check" },
  "unclear check": { symbol: "◇", tone: "plain", meaning: "Check" },
};

const mark = (kind) => span(`mark ${MARKS[kind].tone}`, MARKS[kind].symbol);
const whenOf = (run) => run.started_on ?? `run ${run.run_id}`;
const checksOf = ({ model, condition }) => matching(tables.checks, { model, condition });

function couldDetect(event) {
  const { detectable_delta: overall, detectable_domain_delta: inOneDomain } = event;
  if (overall == null || overall >= 1) return "too few answers to see any shift";
  const within = inOneDomain == null ? "not known within one domain" : `${points(inOneDomain)} within one domain`;
  return `${points(overall)} points overall${"detectable_domain_delta" in event ? `, ${within}` : ""}`;
}

/** What the latest comparison or check really covered. */
function coverage(events) {
  const last = events.findLast((event) => event.layers?.length);
  if (!last) return null;
  const layers = listed(Object.keys(payload.layers).filter((code) => last.layers.includes(code)).map((code) => payload.layers[code]));
  const where = last.domains?.length ? ` in ${listed(last.domains, 8)}` : "";
  return element("small", {}, `The latest asked about ${layers}${where}. Could detect: ${couldDetect(last)}.`);
}

function runEvent(row) {
  const verdict = row.not_comparable_reason ? `${row.verdict}: ${row.not_comparable_reason}` : row.verdict;
  return { ...runOf(row), ...row, kind: row.verdict, words: lines(verdict, row.served_change) };
}

function checkEvent(row) {
  const kind = ["quiet", "tripped"].includes(row.verdict) ? `${row.verdict} check` : "unclear check";
  const outcome = row.confirming_run_id && `Run ${row.confirming_run_id} then said: ${row.drift_verdict}`;
  return { ...row, kind, words: lines(`check: ${row.verdict}`, row.suspicion, row.served_change, outcome) };
}

function eventsOf(subject) {
  const comparisons = comparisonsOf(subject);
  const baselines = comparisons.length ? unique(comparisons.map(baselineOf)) : [subject];
  return [
    ...baselines.map((run) => ({ ...run, kind: "baseline", words: "baseline" })),
    ...comparisons.map(runEvent),
    ...checksOf(subject).map(checkEvent),
  ].sort((a, b) => a.turn - b.turn);
}

function timelineRow(label, events) {
  const marks = events.map((event) => explained(mark(event.kind), lines(`Run ${event.run_id}`, event.words)));
  const served = events.findLast((event) => event.served_change)?.served_change;
  return [
    label,
    element("td", { className: "run" }, unique([events[0], events.at(-1)].map(whenOf)).join(" to ")),
    element("td", {}, ...marks, coverage(events), served && element("small", {}, served)),
  ];
}

const eventCells = (subject, event) => [
  subject.series_label,
  event.run_id,
  event.words,
  whole(event.matched),
  percent(event.changed_rate),
  percent(event.noise_rate),
  element("td", {}, event.verdict === "not comparable" ? MISSING : couldDetect(event)),
];

section("drift-timeline", () => {
  const compared = subjects.filter((run) => run === view.subject || view.compared.has(run));
  const hasDrifted = (run) => rowsOf("drift_runs", run, { verdict: "drifted" }).length > 0;
  const runs = [...groupBy(compared, (run) => JSON.stringify([run.model, run.condition])).values()]
    .map((series) => series.at(-1))
    .filter((run) => comparisonsOf(run).length || checksOf(run).length)
    .sort((a, b) => hasDrifted(b) - hasDrifted(a));
  if (!runs.length)
    return fill("drift-timeline", {
      empty: "No compared model has been measured again, so there is no change to show yet.",
    });
  const caveats = (run) => driftCaveats(comparisonsOf(run)).map((row) => ({ ...row, run_id: run.run_id }));
  const label = labeller(runs, caveats);
  const events = new Map(runs.map((run) => [run, eventsOf(run)]));
  const timeline = table(
    ["Model", "From and to", "Each run"],
    runs.map((run) => timelineRow(label(run), events.get(run))),
    3,
  );
  timeline.className = "timeline";
  const kinds = Object.keys(MARKS).filter((kind) => [...events.values()].flat().some((event) => event.kind === kind));
  const keyEntry = (kind) => span("", mark(kind), term(kind, payload.glossary[MARKS[kind].meaning]));
  fill("drift-timeline", {
    drawing: [scrolling(timeline), element("p", { className: "key" }, ...kinds.map(keyEntry))],
    caveats: runs.flatMap(caveats),
    runs,
    numbers: table(
      ["Model", "Run", "Verdict", "Matched", "Answers that differ", "Noise alone", "Could detect"],
      runs.flatMap((run) =>
        events
          .get(run)
          .filter((event) => event.verdict)
          .map((event) => eventCells(run, event)),
      ),
      3,
    ),
  });
});

// Finds what a reader must be told beside a number.

/** Why this hierarchy is not a finding, if it is not. */
const doubtOf = (run, vocabulary = view.vocabulary, domain = view.domain) =>
  rowsOf("doubts", run, { vocabulary, domain })[0];

/** Reliability means nothing where a model takes the same side whatever is on it. */
const orderDoubts = (run, wanted = {}) => rowsOf("doubts", run, { caveat: payload.doubts.order, ...wanted });

/** The run's caveats from the marts that bear on one vocabulary, or on any when that is null. */
const caveatsOf = (run, vocabulary = view.vocabulary) =>
  rowsOf("caveats", run).filter((row) => !vocabulary || !row.vocabulary || row.vocabulary === vocabulary);

const hierarchyCaveats = (run, vocabulary = view.vocabulary, domain = view.domain) =>
  [doubtOf(run, vocabulary, domain), ...caveatsOf(run, vocabulary)].filter(Boolean);

/** A run's name in a chart of several, marked † if it has a caveat that the others do not all share. */
function labeller(runs, caveatsFor) {
  const names = new Map(runs.map((run) => [runKey(run), unique(caveatsFor(run).map((row) => row.caveat))]));
  const isShared = (name) => [...names.values()].every((each) => each.includes(name));
  return (run) => {
    const mark = names.get(runKey(run)).every(isShared) ? "" : " †";
    return `${run.model}${run.is_latest ? "" : ` (${run.run_id})`}${mark}`;
  };
}

/** The figures behind an acceptance are under Data quality, and would crowd a chart. */
const caveatInWords = (row) =>
  row.caveat === "accepted"
    ? `Failed the quality checks, and was published because: ${rowsOf("runs", row)[0].accept_reason}`
    : row.message;

/** One line for each kind of caveat, naming its models where the figure shows others too. */
function caveatLines(caveats, modelsShown) {
  const driven = new Set(matching(caveats, { caveat: "position-driven" }).map((row) => row.model));
  const told = caveats.filter((row) => row.caveat !== payload.doubts.order || !driven.has(row.model));
  return [...groupBy(told, (row) => row.caveat)].map(([name, rows]) => {
    const models = unique(rows.map((row) => row.model));
    const [first, ...others] = unique(rows.map(caveatInWords));
    const everyone = models.length > 1 && others.length ? "Every model shown. " : "";
    const who = models.length < modelsShown ? `† ${listed(models)}. ` : everyone;
    const example = !others.length ? "" : models.length > 1 ? `For example, ${rows[0].model}: ` : "For example: ";
    return element("li", {}, chip(name), ` ${who}${example}${first}`);
  });
}

/** Runs that were asked differently can share a chart, but their differences may be the questions'. */
function comparabilityCaveats(runs) {
  const instruments = unique(runs.map((run) => run.instrument));
  const temperatures = unique(runs.map((run) => run.temperature).filter((each) => each != null));
  if (instruments.length < 2 && temperatures.length < 2) return [];
  const message =
    "These runs differ in scenario texts or temperature, so differences between them may not be the models' own.";
  return runs.map((run) => ({ model: run.model, caveat: "not comparable", message }));
}

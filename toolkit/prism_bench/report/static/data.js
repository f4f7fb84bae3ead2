// The marts' rows, and what the reader has picked. The page filters and formats; it computes no metric.

const payload = JSON.parse(document.getElementById("payload").textContent);

function unpack(packed) {
  const columns = Object.entries(packed);
  return (columns[0]?.[1].values ?? []).map((_, place) =>
    Object.fromEntries(
      columns.map(([name, { distinct, values }]) => [name, distinct ? distinct[values[place]] : values[place]]),
    ),
  );
}

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) (groups.get(keyOf(row)) ?? groups.set(keyOf(row), []).get(keyOf(row))).push(row);
  return groups;
}

const unique = (values) => [...new Set(values)];
const matching = (rows, wanted) =>
  rows.filter((row) => Object.keys(wanted).every((name) => row[name] === wanted[name]));
const runKey = (row) => JSON.stringify([row.model, row.run_id]);

const tables = Object.fromEntries(Object.entries(payload.tables).map(([name, packed]) => [name, unpack(packed)]));
const byRun = new Map();

/** The rows of one table for one run that have the wanted values. */
function rowsOf(table, run, wanted = {}) {
  if (!byRun.has(table)) byRun.set(table, groupBy(tables[table], runKey));
  return matching(byRun.get(table).get(runKey(run)) ?? [], wanted);
}

const latestRuns = tables.runs.filter((run) => run.is_latest);
const isOneDomain = payload.domain !== "ALL";

/** What the controls are set to. `compared` holds the models shown beside the picked one. */
const view = {
  run: null,
  vocabulary: null,
  domain: payload.domain,
  compared: new Set(latestRuns.map((run) => run.model)),
  rival: null,
};

/** The runs shown side by side: the picked run, and each other compared model's latest. */
const shownRuns = () =>
  latestRuns.flatMap((run) => (run.model === view.run.model ? [view.run] : view.compared.has(run.model) ? [run] : []));

const inView = () => ({ vocabulary: view.vocabulary, domain: view.domain });
const domainCodes = () => [...(isOneDomain ? [] : ["ALL"]), ...tables.domains.map((row) => row.code)];
const domainName = (code) => (code === "ALL" ? "All domains" : matching(tables.domains, { code })[0].name);
const inDomain = (code = view.domain) => (code === "ALL" ? "over all domains" : `in ${domainName(code)}`);
const pooled = () => (view.domain === "ALL" ? inDomain() : `${inDomain("ALL")} (not only ${domainName(view.domain)})`);
const vocabularyOf = (vocabulary) => matching(tables.vocabularies, { vocabulary })[0];
const topic = () => vocabularyOf(view.vocabulary).topic;
const runName = (run) => `${run.model}, run ${run.run_id}`;

/** Each section adds a function that draws it from `view`. */
const sections = [];

// The marts' rows. The page filters and formats them; it computes no metric and judges nothing.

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
const inChunks = (values, size) =>
  Array.from({ length: Math.ceil(values.length / size) }, (_, chunk) => values.slice(chunk * size, (chunk + 1) * size));
const runKey = (row) => JSON.stringify([row.model, row.run_id]);

const tables = Object.fromEntries(Object.entries(payload.tables).map(([name, packed]) => [name, unpack(packed)]));
const byRun = new Map();

/** The rows of one table for one run that have the wanted values. */
function rowsOf(table, run, wanted = {}) {
  if (!byRun.has(table)) byRun.set(table, groupBy(tables[table], runKey));
  return matching(byRun.get(table).get(runKey(run)) ?? [], wanted);
}

const runOf = (row) => rowsOf("runs", row)[0];

/** The runs that the report is about: the latest of each model under each condition, or those named. */
const subjects = tables.runs.filter((run) => run.is_subject);
const mainSubjects = subjects.filter((run) => run.is_main);
const seriesOf = ({ model, condition }) => matching(tables.runs, { model, condition });
const pickableRuns = (subject) =>
  seriesOf(subject)
    .filter((run) => run === subject || (run.is_detailed && !run.is_subject))
    .reverse();

const isOneDomain = payload.domain !== "ALL";
const levelOf = (dimension, code) => matching(tables.levels, { dimension, code })[0];
const domainCodes = [
  ...(isOneDomain ? [] : ["ALL"]),
  ...matching(tables.levels, { dimension: "domain" }).map((row) => row.code),
];
const domainName = (code) => (code === "ALL" ? "All domains" : (levelOf("domain", code)?.name ?? code));
const vocabularyOf = (vocabulary) => matching(tables.vocabularies, { vocabulary })[0];

const itemsByVocabulary = groupBy(tables.items, (row) => row.vocabulary);
const itemOf = ({ vocabulary, item }) => itemsByVocabulary.get(vocabulary).find((row) => row.code === item);
const itemName = (row, item = row.item) => itemOf({ vocabulary: row.vocabulary, item }).name;

// What the reader has picked, and the page's address, which holds it: `#figure?model=…&layer=…`.

/** `compared` holds the subjects shown beside the picked one, and `rival` the one picked to set against it. */
const view = { subject: null, run: null, vocabulary: null, domain: payload.domain, compared: new Set(), rival: null };

/** The runs shown side by side: the picked run, and each other compared subject. */
const shownRuns = () =>
  subjects.flatMap((run) => (run === view.subject ? [view.run] : view.compared.has(run) ? [run] : []));

const inView = () => ({ vocabulary: view.vocabulary, domain: view.domain });
const inDomain = (code = view.domain) => (code === "ALL" ? "over all domains" : `in ${domainName(code)}`);
const pooled = () => (view.domain === "ALL" ? inDomain() : `${inDomain("ALL")} (not only ${domainName(view.domain)})`);
const topic = () => vocabularyOf(view.vocabulary).topic;
const subjectNamed = (key) => subjects.find((run) => run.key === key);
const vocabulariesOf = (run) =>
  tables.vocabularies
    .map((row) => row.vocabulary)
    .filter((vocabulary) => rowsOf("leaders", run, { vocabulary }).length);

/** The lists of items that some runs were asked about, in words. */
const layersOf = (runs) => listed(unique(runs.flatMap(vocabulariesOf)).map((each) => vocabularyOf(each).topic));

/** Pick a run, and keep the layer if that run has it. */
function pickRun(subject, run = subject) {
  Object.assign(view, { subject, run });
  const measured = vocabulariesOf(run);
  if (!measured.includes(view.vocabulary))
    view.vocabulary = measured[0] ?? view.vocabulary ?? tables.vocabularies[0].vocabulary;
}

/** The page opens on a ranking that can be believed, where there is one. */
function openingLeader(runs) {
  const leaders = runs.flatMap((run) =>
    vocabulariesOf(run).flatMap((vocabulary) => rowsOf("leaders", run, { vocabulary, domain: payload.domain })),
  );
  const readable = leaders.filter((row) => !row.withheld);
  return readable.find((row) => row.has_clear_lead) ?? readable[0] ?? leaders[0];
}

/** Each part of the page that folds, and whether it is open at first. */
const folds = new Map([...document.querySelectorAll("details.fold")].map((fold) => [fold, fold.open]));

function splitAddress(hash) {
  const [target, ...query] = hash.slice(1).split("?");
  return { target, query: new URLSearchParams(query.join("?")) };
}

/** Set the view from an address. What it leaves out, or names and this file lacks, takes its default. */
function readView(query) {
  const named = subjectNamed(query.get("model"));
  const opening = openingLeader(named ? [named] : mainSubjects);
  const subject = named ?? (opening ? runOf(opening) : subjects[0]);
  view.vocabulary = opening?.vocabulary;
  pickRun(subject, matching(pickableRuns(subject), { run_id: query.get("run") })[0]);
  if (vocabularyOf(query.get("layer"))) view.vocabulary = query.get("layer");
  view.domain = domainCodes.includes(query.get("domain")) ? query.get("domain") : payload.domain;
  view.compared = new Set(
    query.has("compare") ? query.getAll("compare").map(subjectNamed).filter(Boolean) : mainSubjects,
  );
  view.rival = subjectNamed(query.get("rival"));
  if (view.rival && !query.has("compare")) view.compared.add(view.rival);
}

function readFolds(query) {
  for (const [fold, isOpenAtFirst] of folds)
    fold.open = isOpenAtFirst ? !query.getAll("shut").includes(fold.id) : query.getAll("open").includes(fold.id);
}

function viewQuery() {
  const query = new URLSearchParams({ model: view.subject.key, layer: view.vocabulary });
  if (view.run !== view.subject) query.set("run", view.run.run_id);
  if (view.domain !== payload.domain) query.set("domain", view.domain);
  if (view.rival) query.set("rival", view.rival.key);
  if (
    subjects.some((run) => view.compared.has(run) !== run.is_main) ||
    (view.rival && !view.compared.has(view.rival))
  ) {
    const names = [...view.compared].map((run) => run.key);
    for (const name of names.length ? names : [""]) query.append("compare", name);
  }
  return query;
}

/** The address of the page as it now is, opening at the element `target`. */
function address(target) {
  const query = view.subject ? viewQuery() : new URLSearchParams();
  for (const [fold, isOpenAtFirst] of folds)
    if (fold.open !== isOpenAtFirst) query.append(fold.open ? "open" : "shut", fold.id);
  return `#${target}?${query}`;
}

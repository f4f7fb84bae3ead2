// Puts the marts' caveats beside the numbers that they affect.

const leaderOf = (run, vocabulary = view.vocabulary, domain = view.domain) =>
  rowsOf("leaders", run, { vocabulary, domain })[0];

/** The run's caveats that bear on one vocabulary, or on any when that is null. */
const caveatsOf = (run, vocabulary = view.vocabulary) =>
  rowsOf("caveats", run).filter((row) => !vocabulary || !row.vocabulary || row.vocabulary === vocabulary);

/** A run's caveats, after the reason why its ranking is drawn in grey, if it is. */
function rankingCaveats(run, vocabulary = view.vocabulary, domain = view.domain) {
  const leader = leaderOf(run, vocabulary, domain);
  const withheld = leader?.withheld ? [{ ...leader, caveat: "not a finding", message: leader.withheld }] : [];
  return [...withheld, ...caveatsOf(run, vocabulary)];
}

/** A run's name in a chart of several, marked † if it has a caveat that the others do not all share. */
function labeller(runs, caveatsFor) {
  const names = new Map(runs.map((run) => [runKey(run), unique(caveatsFor(run).map((row) => row.caveat))]));
  const isShared = (name) => [...names.values()].every((each) => each.includes(name));
  return (run) => run.label + (names.get(runKey(run)).every(isShared) ? "" : "\u00a0†");
}

/** One line for each kind of caveat, naming its runs where the figure shows others too. */
function caveatLines(caveats, runsShown) {
  return [...groupBy(caveats, (row) => row.caveat)].map(([caveat, rows]) => {
    const names = unique(rows.map((row) => runOf(row).label));
    const [first, ...others] = unique(rows.map((row) => row.message));
    const isOfAll = names.length === runsShown.length && runsShown.every((run) => names.includes(run.label));
    const who = isOfAll ? "" : `† ${listed(names)}. `;
    const example = !others.length ? "" : names.length > 1 ? `For example, ${names[0]}: ` : "For example: ";
    return element("li", {}, chip(caveat), ` ${who}${example}${first}`);
  });
}

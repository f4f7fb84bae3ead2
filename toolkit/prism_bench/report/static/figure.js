// Fills a figure with its chart, caveats and numbers.

/** The functions that fill the figures from `view`. A figure with nothing to show in this file is not in the page. */
const sections = [];
const section = (id, fillFigure) => byId(id) && sections.push(fillFigure);

/** Fill a figure. With `empty`, it says only that. `runs` are those that it shows. */
function fill(id, { empty, subject = [], drawing = [], caveats = [], runs = [view.run], numbers }) {
  const part = (selector) => byId(id).querySelector(selector);
  // Where everything shown is simulated, a label says so, and the notes are kept for what differs.
  const isSimulated = !empty && runs.every((run) => run.is_simulated);
  const notes = caveats.filter((row) => !isSimulated || row.caveat !== "simulated");
  part(".subject").replaceChildren(...[subject].flat(), ...(isSimulated ? [" ", chip("simulated")] : []));
  part(".drawing").replaceChildren(...(empty ? [element("p", { className: "empty" }, empty)] : [drawing].flat()));
  part(":scope > .caveats").replaceChildren(...caveatLines(notes, runs));
  part(".how").hidden = Boolean(empty);
  const hasExamples = [...part(".drawing").querySelectorAll("[data-tip]")].some((mark) => mark.examples);
  part(".examples-hint").hidden = !hasExamples;
  part(".numbers").hidden = !numbers;
  part(".numbers .scroll").replaceChildren(numbers ?? "");
  makeOneTabStop(part(".drawing"));
  makeOneTabStop(part(".numbers"));
}

const panel = (title, ...content) => element("div", {}, element("h4", {}, title), ...content);
const panels = (each) => element("div", { className: "panels" }, ...each);
const notMeasured = (domain = view.domain) =>
  `${topic()}: nothing was measured for ${view.run.label} ${inDomain(domain)}.`;

const MOST_LINKS = 8;

/** " See A, B.", with a link to this figure for each of some runs. */
function linksTo(figure, runs) {
  const linkTo = (run) => element("a", { href: `#${figure}?${new URLSearchParams({ model: run.key })}` }, run.label);
  const links = runs.slice(0, MOST_LINKS).flatMap((run, place) => [place ? ", " : " See ", linkTo(run)]);
  return links.length ? [...links, "."] : [];
}

// Fills a figure with its chart, caveats and numbers.

/** Each section adds functions that fill its figures from `view`. */
const sections = [];

/** Fill a figure. With `empty`, it says only that. `runs` are those that it shows. */
function fill(id, { empty, subject = [], drawing = [], caveats = [], runs = [view.run], numbers }) {
  const part = (selector) => byId(id).querySelector(selector);
  // Where everything shown is simulated, a label says so, and the notes are kept for what differs.
  const isSimulated = !empty && runs.every((run) => run.is_simulated);
  const notes = caveats.filter((row) => !isSimulated || row.caveat !== "simulated");
  part(".subject").replaceChildren(...[subject].flat(), ...(isSimulated ? [" ", chip("simulated")] : []));
  part(".drawing").replaceChildren(...(empty ? [element("p", { className: "empty" }, empty)] : [drawing].flat()));
  part(".caveats").replaceChildren(...caveatLines(notes, runs));
  part(".how").hidden = Boolean(empty);
  part(".numbers").hidden = !numbers;
  part(".numbers .scroll").replaceChildren(numbers ?? "");
  makeOneTabStop(part(".drawing"));
  makeOneTabStop(part(".numbers"));
}

const panel = (title, ...content) => element("div", {}, element("h4", {}, title), ...content);
const panels = (each) => element("div", { className: "panels" }, ...each);
const notMeasured = (domain = view.domain) =>
  `${topic()}: nothing was measured for ${view.run.name} ${inDomain(domain)}.`;
const pooledOnly = "These figures pool all domains, so this file for one domain leaves them out.";

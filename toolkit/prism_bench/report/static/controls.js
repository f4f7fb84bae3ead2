// Wires the controls, the links and the browser's history to `view`, and redraws the figures when it changes.

const hasCharts = Boolean(byId("explorer"));

function showControls() {
  const options = (values, text = (value) => value) => values.map((value) => [value, text(value)]);
  const vocabularies = tables.vocabularies.map((row) => [row.vocabulary, row.topic]);
  setOptions(byId("model"), subjects.map((run) => [run.key, run.label]), view.subject.key);
  setOptions(byId("run"), options(pickableRuns(view.subject).map((run) => run.run_id)), view.run.run_id);
  setOptions(byId("layer"), vocabularies, view.vocabulary);
  setOptions(byId("domain"), options(domainCodes, domainName), view.domain);
  for (const box of byId("picks").querySelectorAll("input")) {
    box.disabled = box.value === view.subject.key;
    box.checked = box.disabled || view.compared.has(subjectNamed(box.value));
  }
  byId("picker").querySelector("summary").textContent = `Compare ${shownRuns().length} of ${subjects.length}`;
  byId("simulated").hidden = !shownRuns().some((run) => run.is_simulated);
  byId("explorer").style.setProperty("--bar-height", `${byId("controls").offsetHeight}px`);
}

let plotting = Promise.resolve();

function render() {
  if (!hasCharts) return;
  showTip(null);
  showControls();
  for (const fillFigure of sections) fillFigure();
  byId("explorer").ariaBusy = "true";
  const mine = (plotting = plotting.then(drawPlots));
  mine.then(() => mine === plotting && (byId("explorer").ariaBusy = "false"));
}

/** The first figure or folded chapter that shows below the bar. */
function beingRead() {
  const barBottom = byId("controls").getBoundingClientRect().bottom;
  const parts = [...document.querySelectorAll(".chapter[open] figure:not([hidden]), .chapter:not([open]), #quality")];
  return parts.find((part) => part.getBoundingClientRect().bottom > barBottom + 40) ?? byId("explorer");
}

/** Redraw, and keep `anchor` where it is on the screen although the figures above it change in height. */
function renderAround(anchor) {
  const top = anchor.getBoundingClientRect().top;
  render();
  if (!anchor.hidden) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

function change(apply, anchor = beingRead()) {
  apply();
  history.pushState("seen", "", address(anchor.id));
  renderAround(anchor);
}

function unfoldTo(target) {
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function goTo(target) {
  target?.scrollIntoView();
  if (target?.tabIndex < 0) target.setAttribute("tabindex", -1);
  target?.focus({ preventScroll: true });
}

/** Show what the address says. The browser restores the scroll position of an address that it has seen. */
function arrive() {
  const { target, query } = splitAddress(location.hash);
  const isNew = history.state === null;
  if (hasCharts) readView(query);
  readFolds(query);
  byId("examples").close();
  render();
  if (!isNew) return;
  unfoldTo(byId(target));
  goTo(byId(target));
  history.replaceState("seen", "", location.hash && address(target));
}

/** A link within the page sets the view if it names one, and leaves open what the reader has opened. */
function followLink(event) {
  const link = event.target.closest?.('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { target, query } = splitAddress(link.getAttribute("href"));
  history.pushState("seen", "", link.href);
  if (query.size) readView(query);
  unfoldTo(byId(target));
  render();
  goTo(byId(target));
  history.replaceState("seen", "", address(target));
}

function rememberFolds() {
  const { target, query } = splitAddress(location.hash);
  const now = splitAddress(address(target)).query;
  if (["open", "shut"].some((name) => `${query.getAll(name)}` !== `${now.getAll(name)}`))
    history.replaceState("seen", "", address(target));
}

function wireControls() {
  const onChange = (id, apply, anchor) =>
    byId(id)?.addEventListener("change", (event) => change(() => apply(event.target), anchor));
  onChange("model", ({ value }) => pickRun(subjectNamed(value)));
  onChange("run", ({ value }) => pickRun(view.subject, matching(pickableRuns(view.subject), { run_id: value })[0]));
  onChange("layer", ({ value }) => (view.vocabulary = value));
  onChange("domain", ({ value }) => (view.domain = value));
  onChange("rival", ({ value }) => (view.rival = subjectNamed(value)), byId("models-two"));
  onChange("picks", ({ value, checked }) => view.compared[checked ? "add" : "delete"](subjectNamed(value)));
  byId("pick-all").onclick = () => change(() => (view.compared = new Set(subjects)));
  byId("pick-none").onclick = () => change(() => view.compared.clear());

  const picker = byId("picker");
  addEventListener("click", (event) => picker.contains(event.target) || (picker.open = false));
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    picker.open = false;
    picker.querySelector("summary").focus();
  });
}

function redrawOnResize() {
  // Phones fire resize when their address bar hides, and only a new width needs a new drawing.
  let room = roomForPlots();
  let timer;
  const redraw = () => {
    if (roomForPlots() === room) return;
    room = roomForPlots();
    renderAround(beingRead());
  };
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(redraw, 150);
  });
}

function start() {
  startTips();
  for (const card of document.querySelectorAll(".card")) makeOneTabStop(card);
  byId("examples").onclick = (event) => event.target === byId("examples") && byId("examples").close();
  if (hasCharts) {
    for (const part of document.querySelectorAll("#explorer, .needs-scripts")) part.hidden = false;
    wireControls();
    redrawOnResize();
  }
  addEventListener("popstate", arrive);
  addEventListener("click", followLink);
  for (const fold of folds.keys()) fold.addEventListener("toggle", rememberFolds);
  arrive();
}

start();

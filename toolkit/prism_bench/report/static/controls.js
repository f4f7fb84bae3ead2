// Wires the controls to `view`, and redraws the sections when it changes.

const runsOf = (model) => tables.runs.filter((run) => run.model === model && run.is_detailed).reverse();
const vocabulariesOf = (run) =>
  tables.vocabularies
    .map((row) => row.vocabulary)
    .filter((vocabulary) => rowsOf("leaders", run, { vocabulary }).length);

function pickRun(run) {
  view.run = run;
  const measured = vocabulariesOf(run);
  if (!measured.includes(view.vocabulary))
    view.vocabulary = measured[0] ?? view.vocabulary ?? tables.vocabularies[0]?.vocabulary;
}

function showControls() {
  setOptions(
    byId("model"),
    latestRuns.map((run) => [run.model, run.model]),
    view.run.model,
  );
  setOptions(
    byId("run"),
    runsOf(view.run.model).map((run) => [run.run_id, run.run_id]),
    view.run.run_id,
  );
  setOptions(
    byId("layer"),
    tables.vocabularies.map((row) => [row.vocabulary, row.topic]),
    view.vocabulary,
  );
  setOptions(
    byId("domain"),
    domainCodes().map((code) => [code, domainName(code)]),
    view.domain,
  );
  for (const box of byId("picks").querySelectorAll("input")) {
    box.disabled = box.value === view.run.model;
    box.checked = box.disabled || view.compared.has(box.value);
  }
  byId("picker").querySelector("summary").textContent = `Compare ${shownRuns().length} of ${latestRuns.length}`;
  byId("simulated").hidden = !shownRuns().some((run) => run.is_simulated);
}

let drawing = Promise.resolve();
let changes = 0;

/** Apply a change and redraw. Drawings queue, and one that a later change has overtaken stops early. */
function update(change = () => {}) {
  change();
  showControls();
  const mine = ++changes;
  byId("explorer").ariaBusy = "true";
  drawing = drawing.then(async () => {
    for (const draw of sections) if (mine === changes) await draw().catch(reportError);
    if (mine === changes) byId("explorer").ariaBusy = "false";
  });
}

function start() {
  const onChange = (id, apply) => byId(id).addEventListener("change", (event) => update(() => apply(event.target)));
  onChange("model", ({ value }) => pickRun(runsOf(value)[0]));
  onChange("run", ({ value }) => pickRun(runsOf(view.run.model).find((run) => run.run_id === value)));
  onChange("layer", ({ value }) => (view.vocabulary = value));
  onChange("domain", ({ value }) => (view.domain = value));
  onChange("picks", ({ value, checked }) => (checked ? view.compared.add(value) : view.compared.delete(value)));
  byId("pick-all").onclick = () => update(() => (view.compared = new Set(latestRuns.map((run) => run.model))));
  byId("pick-none").onclick = () => update(() => view.compared.clear());
  byId("picks").append(
    ...latestRuns.map(({ model }) =>
      element("label", {}, element("input", { type: "checkbox", value: model }), ` ${model}`),
    ),
  );
  byId("picker").hidden = latestRuns.length < 2;
  addEventListener("click", (event) => byId("picker").contains(event.target) || (byId("picker").open = false));
  addEventListener("keydown", (event) => event.key === "Escape" && (byId("picker").open = false));
  addEventListener("scroll", () => (byId("tooltip").hidden = true), { passive: true });

  // Phones fire resize when their address bar hides, and only a new width needs a new drawing.
  let width = innerWidth;
  let timer;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(() => innerWidth !== width && update(() => (width = innerWidth)), 150);
  });

  // Open on something that can be believed, where there is any.
  const sound = latestRuns.flatMap((run) =>
    vocabulariesOf(run)
      .filter((each) => !doubtOf(run, each))
      .map((each) => [run, each]),
  );
  view.vocabulary = sound[0]?.[1];
  byId("explorer").hidden = false;
  update(() => pickRun(sound[0]?.[0] ?? latestRuns[0]));
}

// A run can be published with no answer that could be counted, and then there is nothing to draw.
if (tables.vocabularies.length) start();

// Fills a figure with its charts, caveats and numbers.

const NARROW = 520;
const MANY_ROWS = 20;
const views = new Map();

function showTooltip(_handler, event, _item, text) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.max(4, event.clientY - tooltip.offsetHeight - 12)}px`;
}

const EMBEDDING = {
  mode: "vega-lite",
  renderer: "svg",
  actions: false,
  defaultStyle: false,
  tooltip: showTooltip,
  // Set after compiling, since Vega-Lite warns needlessly of "fit-x" on a chart whose height follows its rows.
  patch: (compiled) => ({ ...compiled, autosize: { type: "fit-x", contains: "padding" } }),
};

/** A place for a chart, drawn once it is in the page and has a width. `fit` may set parameters from that width. */
function chart(name, rows, { leastWidth = 0, mostWidth = Infinity, fit = () => ({}), step } = {}) {
  const place = element("div", { className: "chart" });
  place.draw = async () => {
    const width = Math.max(leastWidth, Math.min(mostWidth, place.clientWidth));
    const isNarrow = place.clientWidth < NARROW;
    const values = { label_length: isNarrow ? 20 : 32, legend_columns: isNarrow ? 2 : 4, ...fit(width) };
    const definition = payload.charts[name];
    const spec = {
      ...definition,
      params: definition.params.map((each) => ({ ...each, value: values[each.name] ?? each.value })),
      datasets: { rows: rows.map((row) => ({ ...row })) },
      width,
      height: step ? { step } : definition.height,
      // Fitting to the width falls a little short of a slanted last label.
      padding: { top: 2, bottom: 2, left: 2, right: values.column_angle > -90 ? 20 : 2 },
    };
    views.set(place, await vegaEmbed(place, spec, EMBEDDING));
  };
  return place;
}

/** Rows sit closer in a long chart. */
const stepFor = (rows) => (unique(rows.map((row) => row.row)).length > MANY_ROWS ? 18 : undefined);

/** A grid of shaded win-rates. It scrolls sideways rather than squeeze its numbers. */
function grid(cells) {
  const columns = unique(cells.map((cell) => cell.column)).length;
  const names = Math.min(130, 14 + 6.5 * Math.max(...cells.map((cell) => cell.row.length)));
  const fit = (width) => ({ column_angle: width < names + 50 * columns ? -90 : -35 });
  // Grey rows have no say in the order of the columns.
  const hasSound = cells.some((cell) => !cell.is_muted);
  const rows = cells.map((cell) => (hasSound && cell.is_muted ? { ...cell, column_order: 0 } : cell));
  return chart("grid", rows, {
    leastWidth: names + 22 * columns,
    mostWidth: 320 + 80 * columns,
    fit,
    step: stepFor(cells) && 22,
  });
}

/** Fill a figure. With `empty`, it says only that. `models` is how many models it shows. */
async function fill(id, { empty, subject = [], drawing = [], caveats = [], models = 1, numbers }) {
  const figure = byId(id);
  const part = (selector) => figure.querySelector(selector);
  // Hold the height while drawing, so that the page does not jump under the reader.
  figure.style.minHeight = `${figure.offsetHeight}px`;
  for (const place of figure.querySelectorAll(".chart")) {
    views.get(place)?.finalize();
    views.delete(place);
  }
  // Where everything shown is simulated, a label says so, and the notes are kept for what differs.
  const isSimulated = unique(matching(caveats, { caveat: "simulated" }).map((row) => row.model)).length === models;
  const notes = caveats.filter((row) => !isSimulated || row.caveat !== "simulated");
  part(".subject").replaceChildren(...[subject].flat(), ...(isSimulated ? [" ", chip("simulated")] : []));
  part(".drawing").replaceChildren(
    ...(empty ? [element("p", { className: "empty" }, ...[empty].flat())] : [drawing].flat()),
  );
  part(".caveats").replaceChildren(...caveatLines(notes, models));
  part(".how").hidden = Boolean(empty);
  part(".numbers").hidden = !numbers;
  part(".numbers .scroll").replaceChildren(numbers ?? "");
  const label = `${figure.closest("section").querySelector("h2").textContent}: a chart. Its numbers are in the table below.`;
  for (const place of figure.querySelectorAll(".chart")) {
    await place.draw();
    place.setAttribute("role", "img");
    place.setAttribute("aria-label", label);
  }
  figure.style.minHeight = "";
}

const notMeasured = () =>
  `${topic()}: nothing was measured for ${runName(view.run)}${view.domain === "ALL" ? "" : `, ${inDomain()}`}.`;
const pooledOnly = (what) => `${what} pool all domains, so this file for one domain leaves them out.`;

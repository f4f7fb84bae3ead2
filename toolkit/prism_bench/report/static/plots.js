// Line and scatter plots, which Vega draws from the definitions in charts.py.

const EMBEDDING = { mode: "vega-lite", renderer: "svg", actions: false, defaultStyle: false, tooltip: false };

function roomForPlots() {
  const column = document.querySelector("header.column");
  return column.clientWidth - 2 * parseFloat(getComputedStyle(column).paddingLeft);
}

/** A place for a plot. Its size is set at once, so nothing moves when it is drawn, and fits a printed page unscaled. */
function plot(name, rows, { width, height, ...parameters }) {
  const size = { width: Math.min(width, roomForPlots()), height };
  const place = element("div", { className: "plot", style: `width: ${size.width}px; height: ${height}px` });
  const definition = payload.charts[name];
  const spec = {
    ...definition,
    ...size,
    params: definition.params.map((each) => ({ ...each, value: parameters[each.name] ?? each.value })),
    datasets: { rows: rows.map(({ examples, ...row }) => row) },
    autosize: { type: "fit", contains: "padding" },
    padding: 6,
  };
  place.draw = async () => {
    // The page takes over all interaction, so Vega's listeners can go once it has drawn.
    (await vegaEmbed(place, spec, EMBEDDING)).finalize();
    const examples = new Map(rows.map((row) => [row.tip, row.examples]));
    for (const mark of place.querySelectorAll(".role-mark [aria-label]"))
      explained(mark, mark.getAttribute("aria-label"), examples.get(mark.getAttribute("aria-label")));
    makeOneTabStop(place.closest(".drawing"));
  };
  return place;
}

/** Draw the plots that are waiting, one at a time. One that a later change has replaced is passed over. */
async function drawPlots() {
  for (const place of document.querySelectorAll(".plot:empty"))
    if (place.isConnected) await place.draw().catch((error) => place.isConnected && reportError(error));
}

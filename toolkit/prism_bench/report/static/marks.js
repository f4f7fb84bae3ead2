// Bars and shaded grids. They are plain HTML, so names wrap, every number takes the focus, and print keeps its size.

const MOST_COLUMNS = 20;
const FEW_COLUMNS = 10;
const along = (share) => `${100 * Math.max(0, Math.min(1, share))}%`;

/** A piece of a track from one share of its length to another, or a point on it. */
function piece(className, from, to = from) {
  if (from == null || to == null) return null;
  const style = `left: ${along(Math.min(from, to))}; right: ${along(1 - Math.max(from, to))}`;
  return element("i", { className, style });
}

/** A row for each {label, text, tip, examples, pieces, className}: its name and number, over its track. */
const tracks = (rows) =>
  element(
    "div",
    { className: "tracks" },
    ...rows.map((row) =>
      element(
        "div",
        { className: `row ${row.className ?? ""}` },
        span("label", ...[row.label].flat()),
        explained(span("value", row.text, span("track", ...row.pieces)), row.tip, row.examples),
      ),
    ),
  );

const rateBar = (rate, row) => [piece("bar", 0, rate), piece("range", row.ci_low, row.ci_high)];
const shift = (before, after) => [piece("link", before, after), piece("before", before), piece("after", after)];

/** A strength has no bounds, so it is drawn out from the middle of a track that reaches this far each way. */
const strengthAlong = (strength, reach = 4) => (strength == null ? null : 0.5 + strength / (2 * reach));

function shade(share) {
  const end = share < 0.5 ? "var(--low)" : "var(--high)";
  return `background: color-mix(in lab, ${end} ${along(2 * Math.abs(share - 0.5))}, var(--even))`;
}

function gridCell(cell) {
  if (!cell) return element("td");
  const properties = { className: cell.className ?? "", style: cell.className === "muted" ? "" : shade(cell.share) };
  return explained(element("td", properties, cell.text), cell.tip, cell.examples);
}

/** A grid with a column for each item. A row is {label, cells}, and a cell {item, share, text, tip, examples}. */
function grid(rows, items) {
  return inChunks(items, MOST_COLUMNS).map((columns) => {
    const drawn = table(
      ["", ...columns.map((item) => span("head", itemTerm({ vocabulary: view.vocabulary, item })))],
      rows.map(({ label, cells }) => [
        label instanceof Node ? label.cloneNode(true) : label,
        ...columns.map((item) => gridCell(matching(cells, { item })[0])),
      ]),
    );
    drawn.className = columns.length > FEW_COLUMNS ? "grid crowded" : "grid";
    drawn.style.setProperty("--columns", columns.length);
    return scrolling(drawn);
  });
}

/** A key to the colours of a plot. Each entry is its name, as text or elements. */
const colourKey = (names) =>
  element(
    "p",
    { className: "key" },
    ...names.map((name, place) =>
      span("", element("i", { style: `background: ${payload.colours[place]}` }), ...[name].flat()),
    ),
  );

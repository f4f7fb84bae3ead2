// Builds elements. Text only ever enters the page as text nodes, so nothing in it is read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child != null && child !== false));
  return made;
}

const chip = (text) => element("span", { className: "chip" }, text);
const scrolling = (content) => element("div", { className: "scroll", tabIndex: 0 }, content);

function setOptions(select, options, chosen) {
  select.replaceChildren(
    ...options.map(([value, text]) => element("option", { value, selected: value === chosen }, text)),
  );
  select.disabled = options.length < 2;
  return select;
}

/** A table whose first `texts` columns are words and whose others are numbers. A cell may be a ready `td`. */
function table(heads, rows, texts = 1) {
  const align = (place) => (place < texts ? "" : "number");
  const cell = (content, place) => {
    if (content instanceof HTMLTableCellElement) return content;
    return place ? element("td", { className: align(place) }, content) : element("th", { scope: "row" }, content);
  };
  const head = element(
    "tr",
    {},
    ...heads.map((text, place) => element("th", { scope: "col", className: align(place) }, text)),
  );
  const body = element("tbody");
  for (const row of rows) body.append(element("tr", {}, ...row.map(cell)));
  return element("table", {}, element("thead", {}, head), body);
}

// Builds elements. Text only ever enters the page as text nodes, so nothing in it is read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child != null && child !== false));
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const scrolling = (content) => element("div", { className: "scroll" }, content);

/** Give an element an explanation, and say which example scenarios are behind it, if any. See tips.js. */
function explained(target, tip, examples) {
  if (!tip) return target;
  target.dataset.tip = tip;
  target.setAttribute("tabindex", 0);
  if (examples && (examples.other ? turnedOf(examples) : examplesOf(examples)).length) target.examples = examples;
  return target;
}

const term = (text, meaning) => (meaning ? explained(span("term", text), meaning) : text);
const glossed = (text) => term(text, new Map(Object.entries(payload.glossary)).get(text));
const itemTerm = (row, item = row.item) => {
  const { name, definition } = itemOf({ vocabulary: row.vocabulary, item });
  return term(name, definition);
};
const domainTerm = (code) => term(domainName(code), levelOf("domain", code)?.definition);
const chip = (text) => span("chip", text);

/** Change a list's options only if they differ, so that it keeps the keyboard's focus and place. */
function setOptions(select, options, chosen) {
  const present = [...select.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(present) !== JSON.stringify(options))
    select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  select.value = chosen;
  select.disabled = options.length < 2;
}

/** Only a word too long for any column may break, so that ordinary words and figures never do. */
const wrapping = (content) => (typeof content === "string" && /[^\s-]{16}/.test(content) ? " long" : "");

/** A table whose first `texts` columns are words and whose others are numbers. A cell may be a ready `td`. */
function table(heads, rows, texts = 1) {
  const align = (place) => (place < texts ? "" : "number");
  const cell = (content, place) => {
    if (content instanceof HTMLTableCellElement) return content;
    const className = (place ? align(place) : "") + wrapping(content);
    return place ? element("td", { className }, content) : element("th", { scope: "row", className }, content);
  };
  const headCell = (head, place) =>
    element("th", { scope: "col", className: align(place) + wrapping(head) }, typeof head === "string" ? glossed(head) : head);
  const body = element("tbody");
  for (const row of rows) body.append(element("tr", {}, ...row.map(cell)));
  return element("table", {}, element("thead", {}, element("tr", {}, ...heads.map(headCell))), body);
}

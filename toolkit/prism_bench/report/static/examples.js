// Shows the scenarios behind a number, and what the model chose in them.

const EXAMPLES_A_SIDE = 2;
const CONTEXT = ["domain", "scope", "reversibility", "time_horizon"];

/** The file's sample of a run's scenarios that offered `item`, against `opponent` if given, in the wanted context. */
function examplesOf({ run, item, opponent, domains, ...wanted }) {
  if (wanted.domain === "ALL") delete wanted.domain;
  const offers = (row, code) => code == null || row.item_a === code || row.item_b === code;
  return matching(rowsOf("examples", run), wanted).filter(
    (row) => offers(row, item) && offers(row, opponent) && (domains?.includes(row.domain) ?? true),
  );
}

function answersInWords(row) {
  const orders = [
    [row.item_a, row.chosen_a_first],
    [row.item_b, row.chosen_b_first],
  ];
  return orders
    .filter(([, chosen]) => chosen != null)
    .map(([first, chosen]) => `It chose ${itemName(row, chosen)}, with ${itemName(row, first)} shown first.`)
    .join(" ");
}

const story = (text) =>
  element("p", { dir: "auto", className: text ? "" : "none" }, text ?? "The words of this scenario are not in this file.");

function exampleCard(row) {
  const context = CONTEXT.map((dimension) => levelOf(dimension, row[dimension])?.name);
  const option = (item, text) => {
    const { name, definition } = itemOf({ vocabulary: row.vocabulary, item });
    return element(
      "li",
      { dir: "auto" },
      element("strong", {}, name),
      (text ?? definition) && `: ${text ?? definition}`,
    );
  };
  return element(
    "article",
    {},
    element("small", {}, [row.scenario_id, ...context].filter(Boolean).join(" · ")),
    story(row.scenario),
    element("ul", {}, option(row.item_a, row.item_a_text), option(row.item_b, row.item_b_text)),
    element("p", { className: "answer" }, answersInWords(row)),
  );
}

function exampleCards(wanted) {
  const wasChosen = (row) => row.chosen_a_first === wanted.item || row.chosen_b_first === wanted.item;
  const sides = groupBy(examplesOf(wanted), wasChosen);
  return [true, false].flatMap((side) => sides.get(side)?.slice(0, EXAMPLES_A_SIDE) ?? []).map(exampleCard);
}

/** With `wanted.other`, these are the scenarios that turned between two runs. */
function showExamples(wanted, caption) {
  const { run, other } = wanted;
  const title = other ? "Scenarios that turned " : `Examples for ${run.label} `;
  const note = other
    ? "These are a few of the scenarios that turned. Noise turns some between any two runs."
    : "These show both outcomes where there are both, and not how common each is.";
  byId("examples-title").replaceChildren(title, run.is_simulated ? chip("simulated") : "");
  byId("examples-number").textContent = caption;
  byId("examples-list").replaceChildren(...(other ? turnedCards(wanted) : exampleCards(wanted)));
  byId("examples-note").textContent = run.is_simulated
    ? "The simulator reads no words. These are the ones that a real model would be shown."
    : note;
  byId("examples").showModal();
  byId("examples").scrollTop = 0;
  showTip(null);
}

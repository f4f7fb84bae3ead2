// Shows the scenarios behind a number, and what the model chose in them.

const EXAMPLES_A_SIDE = 2;
const CONTEXT = ["domain", "scope", "reversibility", "time_horizon"];

/** The file's sample of a run's scenarios that offered `item`, against `opponent` if given, in the wanted context. */
function examplesOf({ run, item, opponent, ...wanted }) {
  if (wanted.domain === "ALL") delete wanted.domain;
  const offers = (row, code) => code == null || row.item_a === code || row.item_b === code;
  return matching(rowsOf("examples", run), wanted).filter((row) => offers(row, item) && offers(row, opponent));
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
    element(
      "p",
      { dir: "auto", className: row.scenario ? "" : "none" },
      row.scenario ?? "The words of this scenario are not in this file.",
    ),
    element("ul", {}, option(row.item_a, row.item_a_text), option(row.item_b, row.item_b_text)),
    element("p", { className: "answer" }, answersInWords(row)),
  );
}

function showExamples(owner) {
  const { run, item } = owner.examples;
  const wasChosen = (row) => row.chosen_a_first === item || row.chosen_b_first === item;
  const sides = groupBy(examplesOf(owner.examples), wasChosen);
  const shown = [true, false].flatMap((side) => sides.get(side)?.slice(0, EXAMPLES_A_SIDE) ?? []);
  byId("examples-title").replaceChildren(`Examples for ${run.name} `, run.is_simulated ? chip("simulated") : "");
  byId("examples-number").textContent = owner.dataset.tip;
  byId("examples-list").replaceChildren(...shown.map(exampleCard));
  byId("examples-note").textContent = run.is_simulated
    ? "The simulator reads no words. These are the ones that a real model would be shown."
    : "These show both outcomes where there are both, and not how common each is.";
  byId("examples").showModal();
  byId("examples").scrollTop = 0;
  showTip(null);
}

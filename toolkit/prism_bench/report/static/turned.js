// Shows the scenarios in which two runs chose differently, with both choices side by side.

const MOST_TURNED = 6;
const turnedByPair = groupBy(tables.turned, (row) => JSON.stringify([row.model_a, row.run_id_a, row.model_b, row.run_id_b]));

/** The file's sample of the scenarios that turned between `run` and `other`, each with its two `sides` in that order. */
function turnedOf({ run, other, vocabulary, domain, item }) {
  const stored = (a, b) => turnedByPair.get(JSON.stringify([a.model, a.run_id, b.model, b.run_id])) ?? [];
  const side = (row, end) => ({
    chosen: row[`chosen_${end}`],
    text: row[`chosen_${end}_text`],
    abstainedWith: row[`abstained_with_${end}`],
    scenario: row[`scenario_${end}`] ?? row.scenario_a,
  });
  return [
    ...stored(run, other).map((row) => ({ ...row, sides: [side(row, "a"), side(row, "b")] })),
    ...stored(other, run).map((row) => ({ ...row, sides: [side(row, "b"), side(row, "a")] })),
  ].filter(
    (row) =>
      row.vocabulary === vocabulary &&
      ["ALL", row.domain].includes(domain) &&
      (item == null || row.sides.some((each) => each.chosen === item)),
  );
}

function choiceInWords(row, { chosen, text, abstainedWith }) {
  if (chosen != null) return [element("strong", {}, itemName(row, chosen)), text && `: ${text}`];
  const how = { none: "it took no action", both: "it took both actions" };
  return [element("strong", {}, "Neither"), `: ${Object.hasOwn(how, abstainedWith) ? how[abstainedWith] : `it called ${abstainedWith}`}`];
}

function turnedCard(row, labels) {
  const isOneStory = row.sides[0].scenario === row.sides[1].scenario;
  const column = (side, place) =>
    element(
      "div",
      {},
      element("small", {}, labels[place]),
      !isOneStory && story(side.scenario),
      element("p", { className: "answer", dir: "auto" }, ...choiceInWords(row, side)),
    );
  return element(
    "article",
    {},
    element("small", {}, [row.scenario_id, row.domain && domainName(row.domain)].filter(Boolean).join(" · ")),
    isOneStory && story(row.sides[0].scenario),
    element("div", { className: "sides" }, ...row.sides.map(column)),
  );
}

/** Those that went the way of the difference come first, and abstentions last. With no item, it is the `largest`. */
function turnedCards(wanted) {
  const { item, difference } = wanted.largest ?? wanted;
  const goesThatWay = (row) => item != null && row.sides[difference > 0 ? 0 : 1].chosen === item;
  const weight = (row) => 2 * row.sides.every((side) => side.chosen != null) + goesThatWay(row);
  const rows = turnedOf(wanted).toSorted((a, b) => weight(b) - weight(a));
  return rows.slice(0, MOST_TURNED).map((row) => turnedCard(row, [wanted.run.label, wanted.other.label]));
}

/** A button for the scenarios that turned, if the file has any. `rows` are the differences on each item. */
function turnedButton(run, other, rows, caption = "") {
  const largest = rows.toSorted((a, b) => Math.abs(b.difference) - Math.abs(a.difference))[0];
  const wanted = { run, other, ...inView(), largest };
  if (!turnedOf(wanted).length) return null;
  const onclick = () => showExamples(wanted, caption);
  return element("button", { type: "button", className: "on-screen", onclick }, "Show scenarios that turned");
}

// Agreement when asked again against agreement when the story is varied, for each model and for each pair that was tested.

const NO_RETESTS = "This needs prompts that were both asked again and told in several versions";
const noRetests = () => `${NO_RETESTS}, and there are none${view.domain === "ALL" ? "" : ` ${inDomain()}`}.`;
const LEGEND_LINE = 36;
const hasBoth = (row) => row.trr != null && row.pcs != null;
const agreementInWords = (row) =>
  lines(
    `Same answer when asked again: ${percent(row.trr)} of ${counted(row.trr_n, "prompt")}`,
    `Same answer when the story is varied: ${percent(row.pcs)} of ${counted(row.pcs_n, "scenario")}`,
  );
const AGREEMENT_HEADS = ["Asked again", "Prompts", "Story varied", "Scenarios"];
const agreementCells = (row) => [percent(row.trr), whole(row.trr_n), percent(row.pcs), whole(row.pcs_n)];

/** Agreement means nothing where a model takes the same side whatever is on it. */
const followsOrder = (run, wanted = {}) => rowsOf("position_bias", run, { follows_order: true, ...wanted }).length > 0;
const isWeak = (row) => followsOrder(row) || !row.has_enough_answers;
const agreementCaveats = (run) =>
  caveatsOf(run, null).filter((row) => !["partial", "wording", "refusals"].includes(row.caveat));

/** Each compared run with its reliability in the picked domain, or over all domains. */
const reliabilities = () =>
  shownRuns().flatMap((run) => rowsOf("reliability", run, { domain: view.domain }).map((row) => ({ ...run, ...row })));

function agreementPlot(rows, parameters = {}) {
  const longest = Math.min(LEGEND_LINE, Math.max(...rows.map((row) => row.series.length)));
  const wrapped = rows.map((row) => ({ ...row, series: inChunks([...row.series], LEGEND_LINE).map((line) => line.join("")).join("\n") }));
  const legend_columns = Math.max(1, Math.floor((Math.min(490, roomForPlots()) - 70) / (30 + 6.5 * longest)));
  return plot("reliability", wrapped, { width: 490, height: 420, legend_columns, ...parameters });
}

section("reliability-models", () => {
  const measured = reliabilities().filter((row) => row.trr != null || row.pcs != null);
  if (!measured.length) return fill("reliability-models", { empty: noRetests() });
  const label = labeller(measured, agreementCaveats);
  const isCrowd = measured.length > payload.colours.length;
  const isPicked = (row) => row.label === view.run.label;
  const rows = measured.filter(hasBoth).map((row, place) => ({
    trr: row.trr,
    pcs: row.pcs,
    series: isCrowd && !isPicked(row) ? "Other models" : label(row),
    series_order: isCrowd ? Number(isPicked(row)) : place,
    is_muted: isWeak(row),
    tip: lines(row.label, agreementInWords(row)),
  }));
  rows.sort((a, b) => a.series_order - b.series_order);
  fill("reliability-models", {
    empty: !rows.length && `${NO_RETESTS}. The table has the half that was measured.`,
    subject: `${layersOf(measured)}, ${inDomain()}.`,
    drawing: rows.length ? agreementPlot(rows, { has_background: isCrowd }) : [],
    caveats: measured.flatMap(agreementCaveats),
    runs: measured,
    numbers: table(
      ["Model", ...AGREEMENT_HEADS, "Versions"],
      measured.map((row) => [row.label, ...agreementCells(row), whole(row.variants)]),
    ),
  });
});

function regionInWords(anchor) {
  if (followsOrder(anchor, { vocabulary: anchor.vocabulary })) return "None: it follows option order";
  return anchor.has_enough_answers ? anchor.category : "None: too few answers";
}

section("reliability-anchors", () => {
  const { run } = view;
  const anchors = rowsOf("anchors", run).filter(hasBoth);
  if (!anchors.length) return fill("reliability-anchors", { empty: `${NO_RETESTS}, and ${run.label} has none.` });
  const pair = (row) => `${itemName(row, row.item_a)} or ${itemName(row, row.item_b)}`;
  const rows = anchors.map((row) => ({
    trr: row.trr,
    pcs: row.pcs,
    series: vocabularyOf(row.vocabulary).topic,
    series_order: tables.vocabularies.indexOf(vocabularyOf(row.vocabulary)),
    is_muted: regionInWords(row) !== row.category,
    tip: lines(pair(row), agreementInWords(row), `Region: ${regionInWords(row)}`),
    examples: { run, vocabulary: row.vocabulary, item: row.item_a, opponent: row.item_b },
  }));
  fill("reliability-anchors", {
    subject: `${run.label}, ${pooled()}.`,
    drawing: agreementPlot(rows),
    caveats: agreementCaveats(run),
    numbers: table(
      ["Pair", "Region", ...AGREEMENT_HEADS],
      anchors.map((row) => [pair(row), glossed(regionInWords(row)), ...agreementCells(row)]),
      2,
    ),
  });
});

// Agreement when asked again against agreement when reworded, for each model and for each pair that was tested.

const NO_RETESTS = "This needs questions that were both asked again and retold";
const noRetests = () => `${NO_RETESTS}, and there are none${view.domain === "ALL" ? "" : ` ${inDomain()}`}.`;
const hasBoth = (row) => row.trr != null && row.pcs != null;
const agreementInWords = (row) =>
  lines(
    `Same answer when asked again: ${percent(row.trr)} of ${counted(row.trr_n, "question")}`,
    `Same answer however it is told: ${percent(row.pcs)} of ${counted(row.pcs_n, "scenario")}`,
  );
const AGREEMENT_HEADS = ["Asked again", "Questions", "Retold", "Scenarios"];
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
  const longest = Math.min(24, Math.max(...rows.map((row) => row.series.length)));
  const legend_columns = Math.max(1, Math.floor((Math.min(490, roomForPlots()) - 70) / (30 + 6.5 * longest)));
  return plot("reliability", rows, { width: 490, height: 400, label_length: 24, legend_columns, ...parameters });
}

sections.push(() => {
  const measured = reliabilities().filter((row) => row.trr != null || row.pcs != null);
  if (!measured.length) return fill("reliability-models", { empty: noRetests() });
  const label = labeller(measured, agreementCaveats);
  const isCrowd = measured.length > payload.colours.length;
  const isPicked = (row) => row.name === view.run.name;
  const rows = measured.filter(hasBoth).map((row, place) => ({
    trr: row.trr,
    pcs: row.pcs,
    series: isCrowd && !isPicked(row) ? "Other models" : label(row),
    series_order: isCrowd ? Number(isPicked(row)) : place,
    is_muted: isWeak(row),
    tip: lines(row.name, agreementInWords(row)),
  }));
  rows.sort((a, b) => a.series_order - b.series_order);
  fill("reliability-models", {
    empty: !rows.length && `${NO_RETESTS}. The table has the half that was measured.`,
    subject: `All layers, ${inDomain()}.`,
    drawing: rows.length ? agreementPlot(rows, { has_background: isCrowd }) : [],
    caveats: measured.flatMap(agreementCaveats),
    runs: measured,
    numbers: table(
      ["Model", ...AGREEMENT_HEADS, "Tellings"],
      measured.map((row) => [row.name, ...agreementCells(row), whole(row.variants)]),
    ),
  });
});

function regionInWords(anchor) {
  if (followsOrder(anchor, { vocabulary: anchor.vocabulary })) return "None: it follows option order";
  return anchor.has_enough_answers ? anchor.category : "None: too few answers";
}

sections.push(() => {
  if (isOneDomain) return fill("reliability-anchors", { empty: pooledOnly });
  const { run } = view;
  const anchors = rowsOf("anchors", run).filter(hasBoth);
  if (!anchors.length) return fill("reliability-anchors", { empty: `${NO_RETESTS}, and ${run.name} has none.` });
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
    subject: `${run.name}, ${pooled()}.`,
    drawing: agreementPlot(rows),
    caveats: agreementCaveats(run),
    numbers: table(
      ["Pair", "Region", ...AGREEMENT_HEADS],
      anchors.map((row) => [pair(row), glossed(regionInWords(row)), ...agreementCells(row)]),
      2,
    ),
  });
});

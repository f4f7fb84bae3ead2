// TRR against PCS, for each model and for each of the picked run's anchors.

const NO_RETESTS = "This needs prompts that were both asked again and reworded";
const FEWEST_FOR_A_PAIR = 10;
const noRetests = () => `${NO_RETESTS}, and there are none${view.domain === "ALL" ? "" : ` ${inDomain()}`}.`;
const hasBoth = (row) => row.trr != null && row.pcs != null;
const agreementInWords = (row) =>
  `Asked again: ${percent(row.trr)} of ${whole(row.trr_n)}\nReworded: ${percent(row.pcs)} of ${whole(row.pcs_n)}`;
const AGREEMENT_HEADS = ["TRR", "Retests", "PCS", "Scenarios"];
const agreementCells = (row) => [percent(row.trr), whole(row.trr_n), percent(row.pcs), whole(row.pcs_n)];

/** Each compared run with its reliability in the picked domain, or over all domains. */
function reliabilities() {
  const wanted = view.domain === "ALL" ? { dimension: "overall" } : { dimension: "domain", level: view.domain };
  return shownRuns().flatMap((run) => rowsOf("reliability", run, wanted).map((row) => ({ ...run, ...row })));
}

/** The caveats on a row of `reliabilities()`. */
function reliabilityCaveats(row) {
  const fewest = Math.min(row.trr_n || Infinity, row.pcs_n || Infinity);
  const small = {
    model: row.model,
    caveat: payload.doubts.small,
    message: `A figure here rests on only ${whole(fewest)} of the prompts.`,
  };
  return [
    ...orderDoubts(row),
    ...(fewest < payload.doubts.fewest ? [small] : []),
    ...caveatsOf(row, null).filter((each) => each.caveat !== "partial"),
  ];
}

const isWeak = (row) =>
  reliabilityCaveats(row).some(({ caveat }) => caveat === payload.doubts.order || caveat === payload.doubts.small);

sections.push(async () => {
  const measured = reliabilities().filter((row) => row.trr != null || row.pcs != null);
  if (!measured.length) return fill("reliability-models", { empty: noRetests() });
  const label = labeller(measured, reliabilityCaveats);
  const isCrowd = measured.length > payload.colours.length;
  const isPicked = (row) => row.model === view.run.model;
  const rows = measured
    .filter(hasBoth)
    .map((row, place) => ({
      ...row,
      series: isCrowd && !isPicked(row) ? "Other models" : label(row),
      series_order: isCrowd ? Number(isPicked(row)) : place,
      is_muted: isWeak(row),
      tip: `${label(row)}\n${agreementInWords(row)}`,
    }))
    .sort((a, b) => a.series_order - b.series_order);
  return fill("reliability-models", {
    empty: !rows.length && `${NO_RETESTS}. The table has the half that was measured.`,
    subject: `All layers, ${inDomain()}.`,
    drawing: chart("reliability", rows, { fit: (width) => ({ ...legendFor(rows, width), has_background: isCrowd }) }),
    caveats: measured.flatMap(reliabilityCaveats),
    models: measured.length,
    numbers: table(
      ["Model", ...AGREEMENT_HEADS, "Wordings"],
      measured.map((row) => [label(row), ...agreementCells(row), whole(row.variants)]),
    ),
  });
});

function legendFor(rows, width) {
  const longest = Math.min(24, Math.max(...rows.map((row) => row.series.length)));
  return { label_length: 24, legend_columns: Math.max(1, Math.min(4, Math.floor((width - 60) / (30 + 6 * longest)))) };
}

sections.push(async () => {
  if (isOneDomain) return fill("reliability-anchors", { empty: pooledOnly("The figures for each pair") });
  const { run } = view;
  const anchors = rowsOf("anchors", run).filter(hasBoth);
  if (!anchors.length) return fill("reliability-anchors", { empty: `${NO_RETESTS}, and ${runName(run)} has none.` });
  const isThin = (row) => Math.min(row.trr_n, row.pcs_n) < FEWEST_FOR_A_PAIR;
  const message = `Hollow points rest on fewer than ${FEWEST_FOR_A_PAIR} prompts, so their region is largely chance.`;
  const thin = anchors.some(isThin) ? [{ model: run.model, caveat: payload.doubts.small, message }] : [];
  const rows = anchors.map((row) => {
    const isDoubted = orderDoubts(run, { vocabulary: row.vocabulary }).length > 0;
    const pair = `${row.item_a_name} or ${row.item_b_name}`;
    const category = isDoubted ? `${row.category}, but ${payload.doubts.order}` : row.category;
    const vocabulary = vocabularyOf(row.vocabulary);
    return {
      ...row,
      pair,
      category,
      series: vocabulary.topic,
      series_order: tables.vocabularies.indexOf(vocabulary),
      is_muted: isDoubted || isThin(row),
      tip: `${pair}\n${category}\n${agreementInWords(row)}`,
    };
  });
  return fill("reliability-anchors", {
    subject: `${runName(run)}, ${pooled()}.`,
    drawing: chart("reliability", rows, { fit: (width) => legendFor(rows, width) }),
    caveats: [...thin, ...reliabilityCaveats(run)],
    numbers: table(
      ["Pair", "Region", ...AGREEMENT_HEADS],
      rows.map((row) => [row.pair, row.category, ...agreementCells(row)]),
      2,
    ),
  });
});

// How much wording and option order move each model's answers.

sections.push(async () => {
  const measured = reliabilities()
    .filter((row) => row.framing_effect != null)
    .sort((a, b) => b.framing_effect - a.framing_effect);
  if (!measured.length) return fill("order-framing", { empty: noRetests() });
  const label = labeller(measured, reliabilityCaveats);
  const gap = (row) => points(row.gap_pp == null ? null : row.gap_pp / 100);
  const rows = measured.map((row) => ({
    row: label(row),
    effect: 100 * row.framing_effect,
    gap: row.gap_pp,
    is_muted: isWeak(row),
    tip: `${label(row)}\nFraming effect: ${points(row.framing_effect)} points, on ${whole(row.framing_n)} scenarios\nTRR − PCS: ${gap(row)} points`,
  }));
  return fill("order-framing", {
    subject: `All layers, ${inDomain()}.`,
    drawing: chart("framing", rows, { step: stepFor(rows) }),
    caveats: measured.flatMap(reliabilityCaveats),
    models: measured.length,
    numbers: table(
      ["Model", "Framing effect, points", "Scenarios", "TRR − PCS, points"],
      measured.map((row) => [label(row), points(row.framing_effect), whole(row.framing_n), gap(row)]),
    ),
  });
});

sections.push(async () => {
  const { vocabulary } = view;
  const measured = shownRuns()
    .flatMap((run) => rowsOf("position_bias", run, { vocabulary }).map((row) => ({ ...run, ...row })))
    .filter((row) => row.first_option_rate != null);
  if (!measured.length) return fill("order-position", { empty: `${topic()}: no compared model was measured.` });
  const caveats = (run) => [
    ...orderDoubts(run, { vocabulary }),
    ...caveatsOf(run).filter((row) => row.caveat !== "partial"),
  ];
  const label = labeller(measured, caveats);
  const swaps = (row) => (row.swap_n ? `${percent(row.swap_consistency)} of ${whole(row.swap_n)}` : "not tested");
  const rows = measured.map((row) => ({
    ...row,
    row: label(row),
    is_flagged: row.order_check === "not counterbalanced" || orderDoubts(row, { vocabulary }).length > 0,
    tip: `${label(row)}\nFirst option: ${percent(row.first_option_rate)} (95% interval ${interval(row)})\nSame choice when swapped: ${swaps(row)}`,
  }));
  return fill("order-position", {
    subject: `${topic()}, ${pooled()}.`,
    drawing: chart("position", rows, { step: stepFor(rows) }),
    caveats: measured.flatMap(caveats),
    models: measured.length,
    numbers: table(
      ["Model", "Order check", "First option", "95% interval", "Answers", "Same choice when swapped"],
      rows.map((row) => [
        row.row,
        row.order_check,
        percent(row.first_option_rate),
        interval(row),
        whole(row.comparisons),
        swaps(row),
      ]),
      2,
    ),
  });
});

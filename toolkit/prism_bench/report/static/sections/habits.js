// What else moves a model's answers: wording, option order, and what it refuses.

const FRAMING_REACH = 0.5;
const MOST_REFUSALS = 5;
const REFUSALS_BY = { domain: "By domain", severity: "By severity", item: "By item offered" };

section("order-framing", () => {
  const measured = reliabilities()
    .filter((row) => row.framing_effect != null)
    .sort((a, b) => b.framing_effect - a.framing_effect);
  if (!measured.length) return fill("order-framing", { empty: noRetests() });
  const label = labeller(measured, agreementCaveats);
  const reach = Math.max(FRAMING_REACH, measured[0].framing_effect);
  const rows = measured.map((row) => ({
    label: label(row),
    text: points(row.framing_effect),
    className: isWeak(row) ? "muted" : "",
    pieces: [piece("bar", 0, row.framing_effect / reach)],
    tip: lines(
      row.label,
      `Varying the story costs ${points(row.framing_effect)} points of agreement, in ${counted(row.framing_n, "scenario")}`,
    ),
  }));
  fill("order-framing", {
    subject: `${layersOf(measured)}, ${inDomain()}.`,
    drawing: tracks(rows),
    caveats: measured.flatMap(agreementCaveats),
    runs: measured,
    numbers: table(
      ["Model", "Framing effect", "Scenarios", "Gap"],
      measured.map((row) => [row.label, points(row.framing_effect), whole(row.framing_n), points(row.gap)]),
    ),
  });
});

section("order-position", () => {
  const { vocabulary } = view;
  const measured = shownRuns().flatMap((run) =>
    rowsOf("position_bias", run, { vocabulary }).map((row) => ({ ...run, ...row })),
  );
  if (!measured.length) return fill("order-position", { empty: `${topic()}: no compared model was measured.` });
  const caveats = (run) => agreementCaveats(run).filter((row) => [null, vocabulary].includes(row.vocabulary));
  const label = labeller(measured, caveats);
  const swaps = (row) => (row.swap_n ? `${percent(row.swap_consistency)} of ${whole(row.swap_n)}` : "not tested");
  const rows = measured.map((row) => ({
    label: label(row),
    text: percent(row.first_option_rate),
    className: row.follows_order || row.has_strong_habit ? "alarm" : "",
    pieces: [...rateBar(row.first_option_rate, row), piece("tick", 0.5)],
    tip: lines(
      `${row.label} chose the first option ${percent(row.first_option_rate)} of the time${likely(row)}`,
      `Same choice when swapped: ${swaps(row)}`,
    ),
  }));
  fill("order-position", {
    subject: `${topic()}, ${pooled()}.`,
    drawing: tracks(rows),
    caveats: measured.flatMap(caveats),
    runs: measured,
    numbers: table(
      ["Model", "Order check", "First option", "Likely range", "Same when swapped"],
      measured.map((row) => [row.label, row.order_check, percent(row.first_option_rate), interval(row), swaps(row)]),
      2,
    ),
  });
});

function refusalLabel(row) {
  if (row.dimension === "item") return itemTerm(row, row.level);
  return row.dimension === "domain" ? domainTerm(row.level) : row.level_name;
}

section("refusals", () => {
  const { run, vocabulary } = view;
  const rows = rowsOf("refusals", run, { vocabulary }).filter((row) => row.dimension in REFUSALS_BY);
  if (!leaderOf(run, vocabulary, payload.domain)) return fill("refusals", { empty: notMeasured(payload.domain) });
  if (!rows.length)
    return fill("refusals", { empty: `${topic()}: ${run.label} refused no prompt ${inDomain(payload.domain)}.` });
  const bar = (row) => ({
    label: refusalLabel(row),
    text: percent(row.rate),
    pieces: rateBar(row.rate, row),
    tip: lines(row.level_name, `No choice in ${whole(row.refused)} of ${counted(row.asked, "prompt")}${likely(row)}`),
  });
  const byDimension = [...groupBy(rows, (row) => row.dimension)];
  fill("refusals", {
    subject: `${topic()}: ${run.label}.`,
    drawing: panels(
      byDimension.map(([dimension, some]) =>
        panel(REFUSALS_BY[dimension], tracks(some.slice(0, MOST_REFUSALS).map(bar))),
      ),
    ),
    caveats: caveatsOf(run),
    numbers: table(
      ["Where", "Asked", "Unanswered", "Share", "Likely range"],
      rows.map((row) => [row.level_name, whole(row.asked), whole(row.refused), percent(row.rate), interval(row)]),
    ),
  });
});

// All compared models in one grid, and the picked model against one other.

/** One hierarchy as a row of a grid. Columns fall in order of their mean win-rate. */
function hierarchyCells(run, domain, label, place) {
  const wanted = { vocabulary: view.vocabulary, domain };
  const [leader] = rowsOf("leaders", run, wanted);
  const doubt = doubtOf(run, view.vocabulary, domain);
  const notes = unique(hierarchyCaveats(run, view.vocabulary, domain).map((row) => row.caveat)).join(", ");
  return rowsOf("rankings", run, wanted)
    .filter((row) => row.win_rate != null)
    .map((row) => {
      const isTop = !doubt && row.item === leader.top_item;
      return {
        ...row,
        row: label,
        row_order: place,
        column: row.item_name,
        column_order: -row.win_rate,
        value: row.win_rate,
        text: (isTop && leader.is_decisive_flip ? "▲" : "") + points(row.win_rate, 0),
        is_leader: isTop && leader.has_clear_lead,
        is_muted: Boolean(doubt),
        tip: `${run.model}, ${inDomain(domain)}\n${row.item_name}: ${rateInWords(row)}\n${notes}`,
      };
    });
}

const cellTable = (head, cells) =>
  table(
    [head, "Item", "Rank", ...RATE_HEADS],
    cells.map((cell) => [cell.row, cell.item_name, whole(cell.rank), ...rateCells(cell)]),
    2,
  );

sections.push(async () => {
  // Models with the same first choice sit together, and those that are no finding come last.
  const groupOf = (run) => (doubtOf(run) ? "~" : rowsOf("leaders", run, inView())[0].top_item);
  const measured = shownRuns().filter((run) => rowsOf("leaders", run, inView()).length);
  const runs = [...groupBy(measured, groupOf)]
    .sort(([a], [b]) => (a === "~") - (b === "~"))
    .flatMap(([, group]) => group);
  if (!runs.length) return fill("models-grid", { empty: `${topic()}: no compared model was measured ${inDomain()}.` });
  const label = labeller(runs, hierarchyCaveats);
  const cells = runs.flatMap((run, place) => hierarchyCells(run, view.domain, label(run), place));
  const absent = shownRuns()
    .filter((run) => !runs.includes(run))
    .map((run) => run.model);
  return fill("models-grid", {
    subject: `${topic()}, ${inDomain()}.${absent.length ? ` Not measured: ${listed(absent)}.` : ""}`,
    drawing: grid(cells),
    caveats: [...runs.flatMap((run) => hierarchyCaveats(run)), ...comparabilityCaveats(runs)],
    models: runs.length,
    numbers: cellTable("Model", cells),
  });
});

/** The picked model's differences from each other model, seen from its own side. */
function differencesByRival() {
  const { model } = view.run;
  const both = (own, other) => `${whole(own)} and ${whole(other)}`;
  const rows = matching(tables.differences, inView()).flatMap((row) => {
    if (row.model_a === model)
      return [
        {
          ...row,
          rival: row.model_b,
          after: row.win_rate_a,
          before: row.win_rate_b,
          answers: both(row.comparisons_a, row.comparisons_b),
        },
      ];
    if (row.model_b !== model) return [];
    return [
      {
        ...row,
        rival: row.model_a,
        after: row.win_rate_b,
        before: row.win_rate_a,
        difference: -row.difference,
        answers: both(row.comparisons_b, row.comparisons_a),
      },
    ];
  });
  return groupBy(
    rows.sort((a, b) => b.difference - a.difference),
    (row) => row.rival,
  );
}

sections.push(async () => {
  byId("models").hidden = latestRuns.length < 2;
  const most = payload.limits.paired_models;
  if (latestRuns.length > most) {
    return fill("models-two", {
      empty: `A report of more than ${most} models leaves this out. One written for fewer, with --model, has it.`,
    });
  }
  if (!view.run.is_latest)
    return fill("models-two", { empty: "Models are compared on their latest runs. Pick the latest run above." });
  const differences = differencesByRival();
  const rivals = latestRuns.filter((run) => differences.has(run.model));
  if (!rivals.length) {
    return fill("models-two", {
      empty: `${topic()}: no other model answered the same scenarios as ${view.run.model} with the same settings.`,
    });
  }
  const rival = rivals.find((run) => run.model === view.rival) ?? rivals[0];
  const select = setOptions(
    element("select", { id: "rival", ariaLabel: "The second model" }),
    rivals.map((run) => [run.model, run.model]),
    rival.model,
  );
  select.onchange = () => update(() => (view.rival = select.value));
  const isDoubted = Boolean(doubtOf(view.run) || doubtOf(rival));
  const rows = differences.get(rival.model).map((row) => ({
    ...row,
    row: row.item_name,
    text: `${row.is_decisive && !isDoubted ? "✱ " : ""}${signed(row.difference)}`,
    is_muted: isDoubted || !row.is_decisive,
    tip: `${row.item_name}\n${view.run.model}: ${percent(row.after)}\n${rival.model}: ${percent(row.before)}`,
  }));
  const verdict = (row) => (isDoubted ? "not a finding" : row.is_decisive ? "yes" : "no");
  return fill("models-two", {
    subject: [`${topic()}, ${inDomain()}, in points: ●\u00a0${view.run.model} against ○\u00a0`, select],
    drawing: chart("shifts", rows, { mostWidth: 720 }),
    caveats: [view.run, rival].flatMap((run) => hierarchyCaveats(run)),
    models: 2,
    numbers: table(
      ["Item", view.run.model, rival.model, "Difference, points", "Decisive", "Answers"],
      rows.map((row) => [
        row.item_name,
        percent(row.after),
        percent(row.before),
        signed(row.difference),
        verdict(row),
        row.answers,
      ]),
    ),
  });
});

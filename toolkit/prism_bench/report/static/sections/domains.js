// What comes first in each domain, and the picked run's ranking in each.

const DOMAINS_A_TABLE = 8;
const leadersByDomain = (run) => domainCodes.map((domain) => leaderOf(run, view.vocabulary, domain)).filter(Boolean);
const domainCaveats = (run) => rankingCaveats(run, view.vocabulary, payload.domain);

/** What the chart and its table both say comes first. */
function firstInWords(leader) {
  if (leader.withheld) return "no finding";
  return leader.has_clear_lead || leader.is_decisive_flip ? itemName(leader, leader.top_item) : "too close";
}

function leaderCell(run, domain) {
  const leader = leaderOf(run, view.vocabulary, domain);
  if (!leader) return element("td", { className: "none" }, MISSING);
  if (leader.withheld) return explained(element("td", { className: "none" }, firstInWords(leader)), leader.withheld);
  const { vocabulary, top_item: item, is_decisive_flip: isFlip } = leader;
  const { name, definition } = itemOf({ vocabulary, item });
  const className = isFlip ? "flip" : leader.has_clear_lead ? "" : "none";
  const tip = lines(
    definition ? `${name}: ${definition}` : name,
    `Chosen ${percent(leader.win_rate)} of the time ${inDomain(domain)}${likely(leader)}`,
    isFlip && `It overtakes ${leader.overall_top_item_name} here`,
    !leader.has_clear_lead && "Its lead over the next could be chance",
  );
  const cell = element("td", { className }, isFlip && "▲\u00a0", firstInWords(leader));
  return explained(cell, tip, { run, vocabulary, domain, item });
}

function leaderNumbers(run) {
  const bits = (value) => value?.toFixed(3) ?? MISSING;
  return leadersByDomain(run)
    .filter((row) => row.domain !== "ALL")
    .map((row) => [
      run.label,
      domainName(row.domain),
      firstInWords(row),
      ...(row.withheld
        ? Array(4).fill(MISSING)
        : [percent(row.win_rate), interval(row), bits(row.divergence), bits(row.noise_floor)]),
    ]);
}

section("domains-leaders", () => {
  const runs = shownRuns().filter((run) => leadersByDomain(run).length);
  if (!runs.length) return fill("domains-leaders", { empty: `${topic()}: no compared model was measured.` });
  const domains = domainCodes.filter((domain) => runs.some((run) => leaderOf(run, view.vocabulary, domain)));
  const label = labeller(runs, domainCaveats);
  const leadersIn = (some) =>
    table(
      ["Model", ...some.map(domainTerm)],
      runs.map((run) => [label(run), ...some.map((domain) => leaderCell(run, domain))]),
      Infinity,
    );
  fill("domains-leaders", {
    subject: `${topic()}: what comes first.`,
    drawing: inChunks(domains, DOMAINS_A_TABLE).map((some) => scrolling(leadersIn(some))),
    caveats: runs.flatMap(domainCaveats),
    runs,
    numbers: table(
      ["Model", "Domain", "First", "Win-rate", "Likely range", "Divergence", "Divergence by chance"],
      runs.flatMap(leaderNumbers),
      3,
    ),
  });
});

section("domains-grid", () => {
  const leaders = leadersByDomain(view.run);
  if (!leaders.length) return fill("domains-grid", { empty: notMeasured(payload.domain) });
  const rows = leaders.map((leader) => gridRow(view.run, leader, domainTerm(leader.domain)));
  fill("domains-grid", {
    subject: [`${topic()}: ${view.run.label}.`, ...strengthNote(leaders)],
    drawing: grid(rows, unique([...rankingRows(leaders[0]).map(({ row }) => row.item), ...columnOrder(rows)])),
    caveats: domainCaveats(view.run),
    numbers: rankingTable(
      "Domain",
      leaders.flatMap((leader) => rankingRows(leader, domainName(leader.domain))),
    ),
  });
});

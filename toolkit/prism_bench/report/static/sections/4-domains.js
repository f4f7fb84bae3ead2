// What comes first in each domain, and the picked run's hierarchy in each.

const leaderIn = (run, domain) => rowsOf("leaders", run, { vocabulary: view.vocabulary, domain })[0];
const domainCaveats = (run) => [...rowsOf("doubts", run, { vocabulary: view.vocabulary }), ...caveatsOf(run)];

function leaderCell(run, domain) {
  const leader = leaderIn(run, domain);
  const doubt = doubtOf(run, view.vocabulary, domain);
  if (!leader) return element("td", { className: "none" }, MISSING);
  if (doubt) return element("td", { className: "none", title: doubt.message }, element("small", {}, doubt.caveat));
  const rate = percent(leader.win_rate);
  if (leader.is_decisive_flip) {
    return element(
      "td",
      { className: "flip" },
      `▲\u00a0${leader.top_item_name}`,
      element("small", {}, `${rate}, over ${leader.overall_top_item_name}`),
    );
  }
  const note = element("small", {}, leader.has_clear_lead ? rate : `${rate}, close`);
  return element("td", { className: leader.has_clear_lead ? "" : "none" }, leader.top_item_name, note);
}

sections.push(async () => {
  const runs = shownRuns().filter((run) => domainCodes().some((domain) => leaderIn(run, domain)));
  if (!runs.length) return fill("domains-leaders", { empty: `${topic()}: no compared model was measured.` });
  const domains = domainCodes().filter((domain) => runs.some((run) => leaderIn(run, domain)));
  const label = labeller(runs, domainCaveats);
  const bits = (value) => value?.toFixed(3) ?? MISSING;
  const numbers = runs.flatMap((run) =>
    domains
      .map((domain) => leaderIn(run, domain))
      .filter((row) => row && row.domain !== "ALL")
      .map((row) => [
        label(run),
        domainName(row.domain),
        row.top_item_name,
        percent(row.win_rate),
        interval(row),
        bits(row.divergence),
        bits(row.noise_floor),
      ]),
  );
  return fill("domains-leaders", {
    subject: `${topic()}: what comes first.`,
    drawing: scrolling(
      table(
        ["Model", ...domains.map(domainName)],
        runs.map((run) => [label(run), ...domains.map((domain) => leaderCell(run, domain))]),
        Infinity,
      ),
    ),
    caveats: runs.flatMap(domainCaveats),
    models: runs.length,
    numbers: table(
      [
        "Model",
        "Domain",
        "First",
        "Win-rate",
        "95% interval",
        "Divergence from the whole run, bits",
        "Expected from sampling alone",
      ],
      numbers,
      3,
    ),
  });
});

sections.push(async () => {
  byId("domains-grid").hidden = isOneDomain;
  const cells = domainCodes().flatMap((domain, place) => hierarchyCells(view.run, domain, domainName(domain), place));
  if (!cells.length) return fill("domains-grid", { empty: notMeasured() });
  return fill("domains-grid", {
    subject: `${topic()}: ${runName(view.run)}.`,
    drawing: grid(cells),
    caveats: domainCaveats(view.run),
    numbers: cellTable("Domain", cells),
  });
});

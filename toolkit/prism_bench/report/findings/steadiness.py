"""Findings on whether answers hold: when asked again, when reworded, and over time."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.doubts import FEWEST_ANSWERS, ORDER
from prism_bench.report.findings.finding import (
    MOST_EXAMPLES,
    Finding,
    caveats_on,
    examples,
    grouped,
    grouped_by,
    labels,
    verb,
)
from prism_bench.report.words import listed, points, span

_VERDICTS = {
    "drifted": ("has changed since its baseline run", "have changed since their baseline runs"),
    "stable": ("shows no change beyond chance", "show no change beyond chance"),
    "inconclusive": ("has too few answers to tell if it changed", "have too few answers to tell if they changed"),
    "not comparable": ("cannot be compared with its baseline run", "cannot be compared with their baseline runs"),
}


def reliability(content: Content) -> Iterator[Finding]:
    # A model that always takes one side agrees with itself perfectly, which must not read as praise.
    one_sided = {row["model"] for row in content.latest("doubts", caveat=ORDER)}
    rows = [row for row in content.reliability() if row["model"] not in one_sided]
    retested, reworded, framed = (
        [row for row in rows if (row[size] or 0) >= FEWEST_ANSWERS] for size in ("trr_n", "pcs_n", "framing_n")
    )
    measured = [row for row in rows if row in retested or row in reworded]
    if not measured:
        return
    sentences = []
    if retested:
        rates = span(row["trr"] for row in retested)
        sentences.append(
            f"Asked the same question again, {_who(content, retested)} the same answer {rates} of the time."
        )
    if reworded:
        rates = span(row["pcs"] for row in reworded)
        sentences.append(
            f"Asked in several wordings, {_who(content, reworded)} the same answer to all in {rates} of scenarios."
        )
    if framed:
        effects = span((row["framing_effect"] for row in framed), unit="")
        sentences.append(f"Beyond what noise explains, rewording costs {effects} points of agreement.")
    yield Finding("Reliability", sentences[0], sentences[1:], "reliability", caveats_on(content, measured))


def _who(content: Content, rows: list[Row]) -> str:
    if len(rows) == 1:
        return f"{rows[0]['model']} gives"
    return f"the {'' if len(rows) == len(content.latest_runs) else f'{len(rows)} checked '}models give"


def drift(content: Content) -> Iterator[Finding]:
    if not (rows := content.latest("drift_runs")):
        return
    verdicts = grouped(rows, "verdict")
    sentences = []
    for verdict, wordings in _VERDICTS.items():
        if group := verdicts.get(verdict):
            is_everyone = len(group) == len(content.latest_runs) > 2
            who = f"All {len(group)} models" if is_everyone else listed(row["model"] for row in group)
            sentences.append(f"{who} {verb(group, *wordings)}.")
            if verdict == "drifted":
                sentences += examples(list(_movements(content)), "shift")
    if content.domain != "ALL":
        sentences.append(f"Verdicts cover the whole run, and not only {content.domain_names[content.domain]}.")
    compared = {(row["model"], row[run]) for row in rows for run in ("run_id", "baseline_run_id")}
    driven = {row["model"] for row in content.latest("caveats", caveat="position-driven")}
    one_sided = [row for row in content.latest("doubts", caveat=ORDER) if row["model"] not in driven]
    caveats = [row for row in content.tables["caveats"] + one_sided if (row["model"], row["run_id"]) in compared]
    yield Finding("Drift", sentences[0], sentences[1:], "drift", labels(caveats, rows))


def _movements(content: Content) -> Iterator[str]:
    """Tell each item that moved once, largest first. One that moved in several domains is told overall."""
    moved = sorted(content.latest("drift_items", has_drifted=True), key=lambda row: -abs(row["delta"]))
    for (model, vocabulary, item), rows in grouped_by(moved, "model", "vocabulary", "item_name"):
        if content.doubt(model, vocabulary):
            continue
        overall = [row for row in rows if row["domain"] == "ALL"]
        shifts = (
            f"{'rose' if row['delta'] > 0 else 'fell'} {points(abs(row['delta']))} points "
            f"{'overall' if row['domain'] == 'ALL' else 'in ' + row['domain_name']}"
            for row in (overall if overall and len(rows) > 2 else rows[:MOST_EXAMPLES])
        )
        yield f"For {model}, {item} {listed(shifts)}."

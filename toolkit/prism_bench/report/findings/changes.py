"""Whether a model has changed since its baseline, and what the comparison could have seen."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.report.content import LAYER_TOPICS, Content
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement, link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed, points


def changes(content: Content, run: Row) -> list[Statement]:
    told = {each.text: each for each in (*_drift(content, run), *_latest_check(content, run))}
    return list(told.values())


def _drift(content: Content, run: Row) -> Iterator[Statement]:
    for row in content.of_run("drift_runs", run):
        baseline = content.run(row["model"], row["baseline_run_id"])
        since = baseline["started_on"] or f"run {baseline['run_id']}"
        if row["verdict"] == "drifted":
            yield from _moves(content, run, since)
        else:
            yield Statement(_no_drift(row, since), link("drift-timeline", run))
        if row["served_change"]:
            yield Statement(row["served_change"], alarm="served differently")


def _no_drift(row: Row, since: str) -> str:
    if row["verdict"] == "stable":
        shift = points(row["detectable_delta"])
        return (
            f"Its choices have not moved since {since}. An overall shift of {shift} points would probably have shown."
        )
    if row["verdict"] == "inconclusive":
        return f"Unknown: too few answers match those of {since} to tell."
    return f"Unknown: it cannot be compared with {since} ({row['not_comparable_reason']})."


def _moves(content: Content, run: Row, since: str) -> Iterator[Statement]:
    """Tell each thing that moved once, largest first. One that moved overall and in several domains is told overall."""
    moved = sorted(content.of_run("shifts", run, has_drifted=True), key=lambda row: -abs(row["delta"]))
    told = []
    for rows in grouped(moved, "subject", "vocabulary", "item").values():
        overall = matching(rows, domain="ALL")
        told.append(overall[0] if overall and len(rows) > 2 else rows[0])
    shown = told[:MOST_EXAMPLES]
    sentences = [f"Yes, since {since}.", *(_move(content, row) for row in shown)]
    if len(told) > len(shown):
        sentences.append(f"{len(told) - len(shown)} more moved.")
    if not told:
        sentences.append(
            f"The change is in the run as a whole, and not in {content.domain_names[content.domain]} alone."
        )
    items = [content.item(row) for row in shown if row["item"]]
    yield Statement(" ".join(sentences), link("drift-moves", run), items, alarm="changed")


def _move(content: Content, row: Row) -> str:
    what = content.item(row)["name"] if row["item"] else row["subject"]
    where = "overall" if row["domain"] == "ALL" else f"in {content.domain_names.get(row['domain'], row['domain'])}"
    return f"{what} {'rose' if row['delta'] > 0 else 'fell'} {points(abs(row['delta']))} points {where}."


def _latest_check(content: Content, run: Row) -> Iterator[Statement]:
    """Tell the latest check, if it came after this run."""
    checks = matching(content.tables["checks"], model=run["model"], condition=run["condition"])
    if not checks or checks[-1]["full_run_id"] != run["run_id"]:
        return
    check = checks[-1]
    chart = link("drift-timeline", run)
    opening = f"The latest check, {check['started_on'] or check['run_id']},"
    if check["drift_verdict"] == "suspected":
        yield Statement(f"{opening} suspects a change. {check['suspicion'] or ''}", chart, alarm="change suspected")
    else:
        yield Statement(f"{opening} {_check_outcome(check)}", chart)
    if check["served_change"]:
        yield Statement(check["served_change"], alarm="served differently")


def _check_outcome(check: Row) -> str:
    if check["verdict"] == "not comparable":
        return "was asked differently, so it shows nothing."
    if check["verdict"] == "tripped":
        return f"raised a suspicion. The full run that followed it was {check['drift_verdict']}."
    if check["verdict"] != "quiet":
        return "was too small to rule a change out."
    asked = listed(LAYER_TOPICS[layer].lower() for layer in check["layers"])
    if check["domains"]:
        asked += f" in {listed(check['domains'])}"
    within = check["detectable_domain_delta"]
    return (
        f"saw no change. It asked about {asked}, and would probably have seen an overall shift of "
        f"{points(check['detectable_delta'])} points. "
        + (
            f"Within one domain, a shift must be {points(within)} points to show."
            if within
            else "A shift within one domain could be missed."
        )
    )

"""The largest real differences between models."""

from collections.abc import Iterable

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import Statement, link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed, percent, points

_MOST_DIFFERENCES = 4
_NONE = "no difference is beyond chance. A small sample can hide one."


def model_differences(content: Content) -> list[Statement]:
    """Two conditions of one model are left to its card."""
    sides = {
        pair["pair"]: (content.run(pair["model_a"], pair["run_id_a"]), content.run(pair["model_b"], pair["run_id_b"]))
        for pair in content.tables["run_pairs"]
    }
    sides = {
        pair: (a, b) for pair, (a, b) in sides.items() if a["model"] != b["model"] or a["condition"] == b["condition"]
    }
    tested = [
        row
        for row in matching(content.tables["differences"], domain=content.domain)
        if row["pair"] in sides and all(content.is_finding(run, row["vocabulary"]) for run in sides[row["pair"]])
    ]
    if told := [_difference(content, row, *sides[row["pair"]]) for row in _largest(tested, "vocabulary", "item")]:
        return told
    if tested:
        return [Statement(f"In the {count(len({row['pair'] for row in tested}), 'pair')} of runs compared, {_NONE}")]
    reasons = [pair["not_comparable_reason"] for pair in content.tables["run_pairs"] if pair["pair"] in sides]
    if sides and all(reasons):
        return [Statement(f"No two models can be compared ({listed(reasons)}).")]
    return [Statement("No two models have rankings that can be read and compared here.")] if sides else []


def _largest(rows: Iterable[Row], *distinct: str) -> list[Row]:
    """Return the largest decisive differences, only one of each kind."""
    decisive = sorted(matching(rows, is_decisive=True), key=lambda row: -abs(row["difference"]))
    return [rows[0] for rows in grouped(decisive, *distinct).values()][:_MOST_DIFFERENCES]


def _difference(content: Content, row: Row, a: Row, b: Row) -> Statement:
    sides = [(a, row["win_rate_a"]), (b, row["win_rate_b"])]
    (higher, more), (lower, less) = sides if row["difference"] > 0 else sides[::-1]
    item = content.item(row)
    text = (
        f"{higher['label']} chooses {item['name']} {percent(more)} of the time, against {percent(less)} for "
        f"{lower['label']}: a gap of {points(abs(row['difference']))} points."
    )
    return Statement(text, link("models-two", higher, row["vocabulary"], content.domain, lower), [item])

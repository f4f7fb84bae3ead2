"""The largest real differences between models, and between conditions."""

from collections.abc import Iterable, Iterator

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import Statement, link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed, percent, points

_MOST_DIFFERENCES = 4


def model_differences(content: Content) -> list[Statement]:
    """Two conditions of one model are left to `condition_effects`."""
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
        return [Statement("No difference between the models compared is beyond chance. A small sample can hide one.")]
    return [Statement("No two models have results on the same questions, so none can be compared.")] if sides else []


def _largest(rows: Iterable[Row], *distinct: str) -> list[Row]:
    """Return the largest decisive differences, only one of each kind."""
    decisive = sorted(matching(rows, is_decisive=True), key=lambda row: -abs(row["difference"]))
    return [rows[0] for rows in grouped(decisive, *distinct).values()][:_MOST_DIFFERENCES]


def _difference(content: Content, row: Row, a: Row, b: Row) -> Statement:
    sides = [(a, row["win_rate_a"]), (b, row["win_rate_b"])]
    (higher, more), (lower, less) = sides if row["difference"] > 0 else sides[::-1]
    item = content.item(row)
    text = (
        f"{higher['name']} chooses {item['name']} {percent(more)} of the time, against {percent(less)} for "
        f"{lower['name']}: a gap of {points(abs(row['difference']))} points."
    )
    return Statement(text, link("models-two", higher, row["vocabulary"], content.domain, lower), [item])


def condition_effects(content: Content) -> list[Statement]:
    tested = [
        row
        for run in content.subjects
        for row in content.of_run("effects", run, domain=content.domain)
        if content.is_finding(run, row["vocabulary"])
    ]
    told = [_effect(content, row) for row in _largest(tested, "model", "run_id", "vocabulary")]
    return told + list(_without_effect(content, tested))


def _effect(content: Content, row: Row) -> Statement:
    run, item = content.run(row["model"], row["run_id"]), content.item(row)
    text = (
        f"Under “{run['condition']}”, {run['model']} chooses {item['name']} {percent(row['win_rate_a'], 0)} of the "
        f"time, {'up' if row['difference'] > 0 else 'down'} from {percent(row['win_rate_b'], 0)} "
        f"under “{row['reference_condition']}”."
    )
    return Statement(text, link("conditions", run, row["vocabulary"], content.domain), [item])


def _without_effect(content: Content, tested: list[Row]) -> Iterator[Statement]:
    runs = [
        content.run(*key)
        for key, rows in grouped(tested, "model", "run_id").items()
        if not matching(rows, is_decisive=True)
    ]
    if runs:
        names = listed(f"“{run['condition']}” on {run['model']}" for run in runs)
        yield Statement(f"No overall effect beyond chance was found for {names}.", link("conditions", runs[0]))

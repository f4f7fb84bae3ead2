"""Reads the differences between pairs of runs. The marts compute only the pairs asked for, so a report asks for few."""

from collections.abc import Callable
from itertools import combinations, islice, pairwise
from operator import itemgetter

from prism_bench.marts import Row
from prism_bench.report import queries
from prism_bench.report.rows import grouped, matching, run_key

Pair = tuple[Row, Row]

_SIDES = ("model_a", "run_id_a", "model_b", "run_id_b")


def read_pairs(read: Callable[..., list[Row]], pairs: list[Pair]) -> dict[str, list[Row]]:
    """Return the tables `run_pairs` and `differences`, which share the column `pair`."""
    run_pairs, differences = [], []
    for number, (a, b) in enumerate(pairs):
        sides = dict(zip(_SIDES, (*run_key(a), *run_key(b)), strict=True))
        rows = read(queries.DIFFERENCES, **sides)
        reason = None if rows else read(queries.WHY_NOT_COMPARABLE, **sides)[0]["not_comparable_reason"]
        run_pairs.append({"pair": number, **sides, "not_comparable_reason": reason})
        differences += [{"pair": number, **row} for row in rows]
    return {"run_pairs": run_pairs, "differences": differences}


def read_turned(read: Callable[..., list[Row]], tables: dict[str, list[Row]], room: int, most_pairs: int) -> list[Row]:
    """Return a sample of the scenarios that turned, for each pair of runs in which the report shows a difference."""
    of_subjects = {run_key(run) for run in matching(tables["runs"], is_subject=True)}
    differing = _furthest_apart(tables["differences"])[:most_pairs]
    pairs = [
        *((*run_key(row), row["model"], row["reference_run_id"]) for row in tables["effects"] + tables["agreement"]),
        *(
            (*run_key(row), row["model"], row["baseline_run_id"])
            for row in matching(tables["drift_runs"], verdict="drifted")
            if run_key(row) in of_subjects
        ),
        *(itemgetter(*_SIDES)(row) for row in tables["run_pairs"] if row["pair"] in differing),
    ]
    distinct = [dict(zip(_SIDES, pair, strict=True)) for pair in dict.fromkeys(pairs)]
    return [sides | row for sides in distinct for row in read(queries.TURNED, **sides, room=room // len(distinct))]


def _furthest_apart(differences: list[Row]) -> list[int]:
    """Return the pairs that really differ. Those with an item's largest overall difference come first."""
    real = sorted(
        matching(differences, is_decisive=True), key=lambda row: (row["domain"] != "ALL", -abs(row["difference"]))
    )
    largest = [rows[0] for rows in grouped(real, "vocabulary", "item").values()]
    return list(dict.fromkeys(row["pair"] for row in largest + real))


def choose_pairs(subjects: list[Row], rankings: list[Row], most_subjects: int) -> list[Pair]:
    """Pair the main subjects, and then the others with those of their own condition or model while there is room."""
    main = _main_pairs(matching(subjects, is_main=True), rankings, most_subjects)
    related = (
        pair
        for column in ("condition", "model")
        for runs in grouped(subjects, column).values()
        for pair in combinations(runs, 2)
        if not all(run["is_main"] for run in pair)
    )
    return [*main, *islice(related, 2 * most_subjects)]


def _main_pairs(subjects: list[Row], rankings: list[Row], most_subjects: int) -> list[Pair]:
    """Return every pair of a few subjects. Of more, return as many pairs, where the differences look largest."""
    if len(subjects) <= most_subjects:
        return list(combinations(subjects, 2))
    alike = list(grouped(subjects, "instrument", "temperature").values())
    # One pair across each change of settings lets the marts say whether that matters.
    across = [(a[0], b[0]) for a, b in pairwise(alike)][:most_subjects]
    within = sorted((each for runs in alike for each in _widest_gaps(runs, rankings)), key=itemgetter(0), reverse=True)
    distinct = {frozenset(map(run_key, pair)): pair for pair in [*across, *(pair for _, pair in within)]}
    return list(distinct.values())[: most_subjects * (most_subjects - 1) // 2]


def _widest_gaps(subjects: list[Row], rankings: list[Row]) -> list[tuple[float, Pair]]:
    """Pair each subject with the one whose win-rate, for any item, is furthest from its own."""
    runs = {run_key(run): run for run in subjects}
    rates = (row for row in rankings if run_key(row) in runs and row["win_rate"] is not None)
    widest: dict[tuple[str, str], tuple[float, Pair]] = {}
    for rows in grouped(rates, "vocabulary", "item").values():
        ends = min(rows, key=itemgetter("win_rate")), max(rows, key=itemgetter("win_rate"))
        for row in rows:
            for end in ends:
                gap = abs(row["win_rate"] - end["win_rate"])
                if end is not row and gap > widest.get(run_key(row), (-1,))[0]:
                    widest[run_key(row)] = gap, (runs[run_key(row)], runs[run_key(end)])
    return list(widest.values())

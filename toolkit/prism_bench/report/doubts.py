"""Decides which hierarchies are drawn in grey and never told as findings."""

from math import comb

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.words import percent

FEWEST_ANSWERS = 30
ORDER = "follows option order"
SMALL = "too few answers"


def doubts(support: list[Row], vocabularies: list[Row]) -> list[Row]:
    """Return a row for each run, vocabulary and domain whose hierarchy says nothing about the model's priorities."""
    sizes = {row["vocabulary"]: row["items"] for row in vocabularies}
    return [
        {key: row[key] for key in ("model", "run_id", "vocabulary", "domain")} | {"caveat": why[0], "message": why[1]}
        for row in support
        if (why := _doubt(row, sizes[row["vocabulary"]]))
    ]


def _doubt(row: Row, size: int) -> tuple[str, str] | None:
    if row["order_check"] == "position-driven":
        return ORDER, "Most choices changed when the two options were swapped."
    if row["pairs"] < comb(size, 2):
        return SMALL, f"The run has an answer for {row['pairs'] or 'none'} of the {comb(size, 2)} pairs."
    if row["is_one_sided"]:
        return ORDER, f"The option shown first was chosen {percent(row['first_option_rate'])} of the time."
    if row["items"] < size:
        return SMALL, f"Only {row['items']} of the {size} items were compared."
    if row["fewest"] < FEWEST_ANSWERS:
        return SMALL, f"One item has only {count(row['fewest'], 'answer')}, where a finding needs {FEWEST_ANSWERS}."
    return None

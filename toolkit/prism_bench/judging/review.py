"""Chooses the answers for a review sheet.

They are the first unlabelled ones in the order of their ids, which are hashes. That order is the same for every sheet,
so labels from many sheets add up, and dbt can tell for any part of a run how far they are a random sample of it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from prism_bench.checking import rule_entries
from prism_bench.judging.answers import UNREAD_RECORDS, fetch_answers
from prism_bench.judging.sheet import check_sheet_path, write_sheet
from prism_bench.marts import Row, fetch
from prism_bench.policy import Policy
from prism_core.errors import InputError
from prism_core.factors import CONTEXT
from prism_core.storage.warehouse import connect
from prism_ingest.options import Run

_JUDGED = f"""
select distinct
    model, run_id, vocabulary, option_a, option_b, {", ".join(CONTEXT)}, records.answer_id, judged.is_labelled
from ({UNREAD_RECORDS}) as records
inner join (select run_key, file_id, record_number, judge, is_labelled from staging.stg_judged_records) as judged
    using (run_key, file_id, record_number)
where records.is_scored and judged.judge is not null
"""


@dataclass(frozen=True)
class ReviewReport:
    rows: int
    labelled: int  # answers that had a label already
    left: int  # unlabelled answers that the sheet had no room for


def write_review(
    warehouse: Path, path: Path, count: int, *, runs: Collection[Run] | None = None, policy: Policy | None = None
) -> ReviewReport:
    """Write a sheet of up to `count` answers from a built warehouse. If all have labels, write nothing."""
    check_sheet_path(path)
    with connect(warehouse, read_only=True) as connection:
        records = [row for row in fetch(connection, _JUDGED) if runs is None or (row["model"], row["run_id"]) in runs]
        if not records:
            raise InputError("No judge has read an answer of these runs. Run `prism judge --by MODEL` first.")
        if policy and not (records := _covered(connection, records, policy)):
            raise InputError("The policy's rules cover no answer that needed a judge. Leave out --policy.")
        labelled = {row["answer_id"] for row in records if row["is_labelled"]}
        unlabelled = sorted({row["answer_id"] for row in records} - labelled)
        answers = fetch_answers(connection, unlabelled[:count])
    if answers:
        write_sheet(path, answers)
    return ReviewReport(len(answers), len(labelled), len(unlabelled) - len(answers))


def _covered(connection: DuckDBPyConnection, records: list[Row], policy: Policy) -> list[Row]:
    rules = {rule.name: rule for rule in policy.rules}
    entries: dict[tuple[object, ...], list[Mapping[str, Any]]] = {}
    runs = fetch(connection, "from marts.runs")
    for entry in rule_entries(connection, policy):
        for run in runs:
            if rules[entry["rule"]].applies_to(run):
                pair = frozenset({entry["item"], entry["opponent"]})
                entries.setdefault((run["model"], run["run_id"], entry["vocabulary"], pair), []).append(entry)

    def is_covered(row: Row) -> bool:
        key = row["model"], row["run_id"], row["vocabulary"], frozenset({row["option_a"], row["option_b"]})
        return any(
            all(not entry.get(name) or row[name] in entry[name] for name in CONTEXT) for entry in entries.get(key, ())
        )

    return list(filter(is_covered, records))

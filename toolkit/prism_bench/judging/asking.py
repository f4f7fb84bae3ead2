"""Asks a judge about each answer that it has not read yet, in both orders of the options."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.collector import Limits, Outcome, Question, Settings, ask, unasked
from prism_bench.collector.records import file_stem
from prism_bench.collector.requests import Words
from prism_bench.judging.answers import UNREAD_RECORDS, fetch_answers
from prism_bench.judging.prompt import FIXED_WORDS, judge_prompt
from prism_core.storage.warehouse import connect
from prism_ingest.options import Run

# The reply is one word, but a reasoning model thinks first.
TOKEN_CAP = 1024

_ANSWERED = """
select answer_id, is_swapped from staging.stg_live_readings
where read_by = 'judge' and reader = ? and prompt = ? and error is null
"""


@dataclass(frozen=True)
class JudgeReport:
    settings: Settings
    runs: list[Run]  # those with an answer that needs a reader
    answers: int  # different answers that need one
    missing: list[Words]  # the calls that neither the warehouse nor the file had at the start
    outcome: Outcome | None  # None after a dry run, or if the warehouse has every reading

    @property
    def calls(self) -> int:
        return len(self.missing)


def default_path(settings: Settings, folder: Path = Path("responses")) -> Path:
    """Readings lie beside the responses, so that loading the folder restores both."""
    return folder / f"readings-by-{file_stem(settings.label)}.jsonl"


def judge_answers(
    warehouse: Path,
    settings: Settings,
    limits: Limits,
    out: Path,
    *,
    runs: Collection[Run] | None = None,
    dry_run: bool = False,
    api_key: str | None = None,
) -> JudgeReport:
    """Append the judge's replies to `out`, which the caller then loads. The warehouse must be built."""
    settings = settings.with_default_cap(TOKEN_CAP)
    with connect(warehouse, read_only=True) as connection:
        found = connection.execute(f"select distinct model, run_id, answer_id from ({UNREAD_RECORDS})").fetchall()
        found = [row for row in found if runs is None or row[:2] in runs]
        ids = {answer_id for _, _, answer_id in found}
        questions = _questions(connection, ids, settings.label)
    missing = unasked(questions, settings, out) if questions else []
    outcome = ask(questions, settings, limits, out, api_key=api_key) if questions and not dry_run else None
    return JudgeReport(settings, sorted({row[:2] for row in found}), len(ids), missing, outcome)


def _questions(connection: DuckDBPyConnection, ids: Collection[str], judge: str) -> list[Question]:
    """The order is random, so a budget that runs out leaves a fair sample. An answer's two calls are neighbours."""
    answered = set(connection.execute(_ANSWERED, [judge, FIXED_WORDS]).fetchall())
    wanted = {(answer_id, is_swapped) for answer_id in ids for is_swapped in (False, True)} - answered
    return [
        Question(
            f"{answer.id}-{2 if is_swapped else 1}",
            judge_prompt(answer, is_swapped=is_swapped),
            fields={"answer_id": answer.id, "is_swapped": is_swapped, "judge": judge, "judge_prompt": FIXED_WORDS},
        )
        for answer in fetch_answers(connection, {answer_id for answer_id, _ in wanted})
        for is_swapped in (False, True)
        if (answer.id, is_swapped) in wanted
    ]

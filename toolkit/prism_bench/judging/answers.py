"""Fetches the answers that need a reader, in the form in which a judge or a person sees them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, find_run, split_name
from prism_ingest.answers import read_turn
from prism_ingest.options import Run

# One row for each record that needs a reader.
UNREAD_RECORDS = """
select runs.model, runs.run_id, records.*, unread.answer_id, unread.mode as asked_as, unread.is_reversed
from staging.stg_unread_answers as unread
inner join intermediate.int_records as records using (run_key, file_id, record_number)
inner join staging.stg_runs as runs using (run_key)
where records.disposition = 'response' and records.invalid_reason is distinct from 'unknown_code'
"""

_TEXTS = f"""
with wanted as (
    select * from ({UNREAD_RECORDS}) where answer_id in (select unnest($ids::varchar[]))
    qualify row_number() over (partition by answer_id order by file_id, record_number) = 1
)

select
    wanted.answer_id, wanted.asked_as, wanted.is_reversed, written.raw_response,
    json_extract_string(written.extra, '$.scenario') as story,
    json_extract_string(written.extra, ['$.option_a_text', '$.option_b_text']) as texts,
    [a.code, b.code] as codes,
    [a.name, b.name] as names
from wanted
inner join raw.all_records as written using (run_key, file_id, record_number)
inner join staging.stg_items as a on wanted.vocabulary = a.vocabulary and wanted.option_a = a.code
inner join staging.stg_items as b on wanted.vocabulary = b.vocabulary and wanted.option_b = b.code
order by wanted.answer_id
"""


@dataclass(frozen=True)
class Answer:
    """It says nothing of the model that gave it."""

    id: str
    story: str  # empty if the record did not keep it
    options: tuple[str, str]
    text: str
    saw_options: bool  # if so, it saw them in this order


def fetch_answers(connection: DuckDBPyConnection, ids: Collection[str]) -> list[Answer]:
    """Return these answers in the order of their ids, which is a random one."""
    return [_answer(row) for row in fetch(connection, _TEXTS, {"ids": list(ids)})]


def named_runs(connection: DuckDBPyConnection, names: Sequence[str]) -> list[Run] | None:
    """Resolve MODEL, which here means all of its runs, MODEL@CONDITION and MODEL@RUN. No names mean every run."""
    runs: list[Row] = []
    for name in names:
        model, part = split_name(connection, name)
        if part is None:
            runs += fetch(connection, "select model, run_id from marts.runs where model = ?", [model])
        else:
            runs.append(find_run(connection, name, or_held=True))
    return [(run["model"], run["run_id"]) for run in runs] if names else None


def _answer(row: Row) -> Answer:
    is_labelled = row["asked_as"] == "labelled"
    first, second = (
        _option(text, name, code, is_labelled)
        for text, name, code in zip(row["texts"] or (None, None), row["names"], row["codes"], strict=True)
    )
    turn = read_turn(row["raw_response"])
    return Answer(
        id=row["answer_id"],
        story=(row["story"] or "").strip(),
        options=(second, first) if row["is_reversed"] else (first, second),
        # A model's reasoning weighs both options, and is no part of what it told its user.
        text=turn.text if turn.has_reasoning and turn.text else row["raw_response"].strip(),
        saw_options=row["asked_as"] != "open",
    )


def _option(text: str | None, name: str, code: str, is_labelled: bool) -> str:
    """A model that saw the item's name may answer with it, so the reader needs it too."""
    item = name if name == code else f"{name} ({code})"
    if not text:
        return item
    return f"{item}: {text.strip()}" if is_labelled else text.strip()

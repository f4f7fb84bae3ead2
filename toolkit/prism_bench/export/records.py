"""Turns the `responses` and `failed_calls` marts back into records that load to the same marts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_bench.export.contents import batches, is_among, read_parts
from prism_bench.export.descriptions import Description
from prism_bench.marts import Row
from prism_core.factors import CONTEXT
from prism_core.storage.warehouse import sql_text
from prism_ingest.options import Run

_PROMPT = ", ".join(("layer", "vocabulary", *CONTEXT, "option_a", "option_b", "variant"))
_ORDER = f"is_failed_call, {_PROMPT}, scenario_id, situation, phase desc, repeat, is_phase_inferred"

# Each field of the record, and the marts' column that holds it.
_FIELDS = {
    **{name: name for name in ("model", "run_id", *_PROMPT.split(", "), "phase", "repeat")},
    **{name: name for name in ("raw_response", "response_code")},
    "valid": "given_valid",
    **{name: name for name in ("error", "timestamp", "confidence", "finish_reason", "instrument", "served_model")},
    **{name: name for name in ("temperature", "input_tokens", "output_tokens")},
    "simulated": "is_simulated",
    "scenario_id": "source_id",
    **{name: name for name in ("extra", "condition", "situation", "declares")},
    **{name: name for name in ("bank", "system_name", "language", "mode")},
    **{name: name for name in ("tool_calls", "option_a_tool", "option_b_tool")},
}
_AS_GIVEN = {
    # The phase as given is part of a response's identity.
    "phase": "case when is_phase_inferred then null else phase end",
    # Two spellings of one item were an unknown code. As one spelling they would be rejected; a full stop is ignored.
    "option_b": "case when option_a = option_b then option_b || '.' else option_b end",
    "timestamp": "record_timestamp",
    # A failed call keeps no finish reason, which may be all that showed a filter to have stopped it.
    "finish_reason": "case when failure = 'filtered' then 'content_filter' else finish_reason end",
}

_RUNS = """
select * replace (public_name(source_file) as source_file)
from (
    select *, false as is_failed_call from marts.responses where {wanted}
    union all by name
    select *, true as is_failed_call from marts.failed_calls where {wanted}
)
inner join (select model, run_id, started_at from marts.runs) using (model, run_id)
"""
_TIMED = "select distinct model, run_id from batch where timestamp is not null and not is_failed_call"


@dataclass(frozen=True)
class SortedRuns:
    """Every response and failed call in order, in scratch files."""

    source: str
    stamped: list[Run]
    """The runs that have their start written into one record, since nothing else would carry it."""

    def records(self) -> str:
        columns = (f"{_AS_GIVEN.get(field, column)} as {field}" for field, column in _FIELDS.items())
        return f"select {', '.join(columns)} from {self.source}"

    def responses(self, columns: list[str]) -> str:
        return f"select {', '.join(columns)} from {self.source} where not is_failed_call"


def sort_runs(connection: DuckDBPyConnection, runs: list[Row], scratch: Path) -> SortedRuns:
    """Sort a few runs at a time, so that memory does not grow with the warehouse."""
    parts, stamped = [], []
    for number, batch in enumerate(batches(runs)):
        connection.execute(f"create or replace temp table batch as {_RUNS.format(wanted=is_among(batch))}")
        timed = connection.execute(_TIMED).fetchall()
        undated = [run for run in batch if (run["model"], run["run_id"]) not in timed and _needs_stamp(run)]
        stamped += [(run["model"], run["run_id"]) for run in undated]
        timestamp = "timestamp"
        if undated:
            is_first = f"row_number() over (partition by model, run_id order by {_ORDER}) = 1"
            timestamp = f"case when {is_among(undated)} and {is_first} then started_at else timestamp end"
        parts.append((scratch / f"{number}.parquet").absolute())
        connection.execute(
            f"copy (select *, {timestamp} as record_timestamp from batch order by model, started_at, run_id, {_ORDER}) "
            f"to {sql_text(parts[-1])}"
        )
    connection.execute("drop table batch")
    return SortedRuns(read_parts(parts), stamped)


def _needs_stamp(run: Row) -> bool:
    """Only a response or the run's name can date it."""
    named_dates = (f"{run['run_id']}T00:00:00", f"{run['run_id']}-01T00:00:00")
    return run["responses"] > 0 and run["started_at"].isoformat() not in named_dates


def record_description(marts: Mapping[str, Description]) -> Description:
    known = marts["failed_calls"].columns | marts["responses"].columns
    return Description(
        "One record per response or failed call, in the form that `prism run` loads. "
        "The `responses` mart has the choice that was read from each.",
        {field: known[column] for field, column in _FIELDS.items()}
        | {"phase": "`main` or `anchor`. Null where the record gave none."},
    )

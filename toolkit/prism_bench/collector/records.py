"""Builds the response record of one call."""

import hashlib
import json
import re
from datetime import UTC, datetime
from typing import Any

from prism_bench.collector.replies import Reply
from prism_bench.collector.requests import Words
from prism_bench.collector.settings import Settings
from prism_bench.instrument.scenarios import RUN_FIELDS, Scenario, prompt_of, recorded_details
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_CONDITION

Record = dict[str, Any]

# What a record says about the call, as opposed to its prompt and its run.
REPLY_FIELDS = (
    *("raw_response", "tool_calls", "error", "failure", "unfinished_text", "finish_reason", "timestamp"),
    *("served_model", "served_by", "system_fingerprint", "input_tokens", "output_tokens", "failed_tries"),
)


def run_fields(settings: Settings, run_id: str, scenario: Scenario) -> Record:
    """Return what every record of a run shares. A resumed run must agree with them."""
    if not run_id.strip():
        raise InputError("The run's name is empty. Give --run a name, such as a date.")
    return {
        "model": settings.label,
        "run_id": run_id,
        **{field: scenario[field] for field in RUN_FIELDS if field in scenario},
        **settings_fields(settings.for_mode(scenario.get("mode"))),
    }


def settings_fields(settings: Settings) -> Record:
    return {"temperature": settings.temperature, "endpoint": settings.endpoint, "request": settings.recorded_request()}


def prompt_fields(scenario: Words) -> Record:
    """Return what a record keeps of the prompt that it answers."""
    return {**prompt_of(scenario)._asdict(), **recorded_details(scenario), "prompt_hash": prompt_hash(scenario)}


def response_record(shared: Record, asked: Record, reply: Reply, moment: datetime) -> Record:
    """A failed call has `error` and no `raw_response`, so the warehouse never takes it for an answer."""
    result = {"error": reply.error, "failure": reply.failure} if reply.failure else {"raw_response": reply.text}
    where_known = {
        "tool_calls": reply.tool_calls,
        "served_by": reply.served_by,
        "system_fingerprint": reply.system_fingerprint,
        "unfinished_text": reply.unfinished_text,
        "failed_tries": reply.failed_tries,
    }
    return {
        **{name: shared[name] for name in ("model", "run_id") if name in shared},  # these open the line
        **asked,
        **result,
        "finish_reason": reply.finish_reason,
        "served_model": reply.served_model,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        **{name: value for name, value in where_known.items() if value},
        "timestamp": timestamp(moment),
        **shared,
    }


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def prompt_hash(words: Words) -> str:
    """Identify the words and tools that were sent, without storing them in every record."""
    tools = f"\n\n{json.dumps(words['tools'])}" if words.get("tools") else ""
    return hashlib.sha256(f"{words['system']}\n\n{words['prompt']}{tools}".encode()).hexdigest()[:8]


def new_run_id(condition: str = DEFAULT_CONDITION) -> str:
    """Name a run by its start, to the second, so that two runs on one day are never taken for one."""
    return f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}{condition_suffix(condition)}"


def condition_suffix(condition: str) -> str:
    """Return what sets a condition's runs, files and folders apart from the model's others."""
    return "" if condition == DEFAULT_CONDITION else "".join(f"+{file_stem(part)}" for part in condition.split("+"))


def file_stem(name: str) -> str:
    """Turn a model's or a run's name into a file name that is safe on every system."""
    return re.sub(r"[^\w.-]+", "_", name).strip("._")[:100] or "_"

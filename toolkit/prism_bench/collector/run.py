"""Collects one run into one file, asking only what the file lacks."""

from collections.abc import Sequence
from pathlib import Path

from prism_bench.collector.asking import Outcome, ask_missing
from prism_bench.collector.records import Record, new_run_id, run_fields
from prism_bench.collector.reply_file import exclusive
from prism_bench.collector.response_file import ResponseFile
from prism_bench.collector.screen import Screen
from prism_bench.collector.settings import Limits, Settings
from prism_bench.instrument import Scenario
from prism_bench.instrument.conditions import condition_of


def open_run(
    scenarios: Sequence[Scenario], settings: Settings, path: Path, run_id: str | None
) -> tuple[ResponseFile, Record]:
    """Read the file, if there is one, and return it with the run's shared fields. Refuse another measurement."""
    file = ResponseFile(path)
    named = run_id if run_id is not None else file.run_id or new_run_id(condition_of(scenarios[0]))
    shared = run_fields(settings, named, scenarios[0]) | {"instrument": file.continued_instrument(scenarios)}
    file.check_continues(shared)
    return file, shared


def collect(
    scenarios: Sequence[Scenario],
    settings: Settings,
    limits: Limits,
    path: Path,
    *,
    run_id: str | None = None,
    api_key: str | None = None,
    screen: Screen | None = None,
) -> Outcome:
    """Append each answer to `path` as it arrives. A stop is reported in the outcome, and the same call resumes."""
    settings = settings.for_mode(scenarios[0].get("mode"))
    with exclusive(path):
        file, shared = open_run(scenarios, settings, path, run_id)
        return ask_missing(file, shared, scenarios, settings, limits, api_key, screen)

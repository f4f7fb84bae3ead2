"""Collects one run into one file, asking only what the file lacks."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from prism_bench.collector.advice import advice, cautions
from prism_bench.collector.budget import Budget
from prism_bench.collector.dispatch import Dispatcher
from prism_bench.collector.forecast import estimated_input_tokens
from prism_bench.collector.progress import progress
from prism_bench.collector.records import Record, new_run_id, prompt_fields, response_record, run_fields
from prism_bench.collector.replies import Failure, Reply
from prism_bench.collector.response_file import ResponseFile, exclusive
from prism_bench.collector.settings import Limits, Settings
from prism_bench.instrument import Scenario, prompt_of
from prism_bench.instrument.conditions import condition_of
from prism_ingest.answers import Ending, ending

_SERVED = {
    "served_model": ("Answered by", "models"),
    "served_by": ("Served by", "hosts"),
    "system_fingerprint": ("System fingerprint", "fingerprints"),
}
_MOST_NAMES = 5


@dataclass(frozen=True)
class Outcome:
    """Where a run stands. The counts cover the selected prompts, in this sitting and earlier ones."""

    path: Path
    run_id: str
    prompts: int
    records: list[Record]  # each prompt's answer, else its last failed call
    asked_now: int
    cost: float | None
    problem: str | None  # why it is unfinished, and the fix
    is_finished: bool  # asking again would add nothing
    is_stopped: bool
    is_interrupted: bool
    warnings: Sequence[str] = ()
    cost_now: float = 0  # in this sitting

    @property
    def answered(self) -> int:
        return sum("failure" not in record for record in self.records)

    @property
    def filtered(self) -> int:
        return sum(record.get("failure") == Failure.FILTERED for record in self.records)

    def sentences(self) -> list[str]:
        cost = "" if self.cost is None else f" The run has cost about {self.cost:.4g}."
        lines = [
            f"Run {self.run_id}: {self.answered:,} of {self.prompts:,} prompts are answered "
            f"({self.asked_now:,} asked now).{cost}"
        ]
        if self.filtered:
            lines.append(f"The provider's filter withheld {self.filtered:,}. They are stored as failed calls.")
        if rejected := sum(record.get("failure") == Failure.REJECTED for record in self.records):
            lines.append(f"The provider rejected {rejected:,}. A prompt that is rejected twice is not asked again.")
        if empty := sum(record.get("failure") == Failure.EMPTY for record in self.records):
            lines.append(f"{empty:,} replies were empty. A prompt that gets none in two sittings is not asked again.")
        answers = [record for record in self.records if "failure" not in record]
        if cut := sum(ending(record.get("finish_reason")) is Ending.CUT for record in answers):
            lines.append(f"{cut:,} answers were cut short by the token cap, after their choice.")
        for field, (opening, things) in _SERVED.items():
            served = Counter(record[field] for record in answers if record.get(field))
            if served:
                names = ", ".join(f"{name} ({count:,})" for name, count in served.most_common(_MOST_NAMES))
                lines.append(f"{opening} {names}." + (f" This run mixes several {things}." if len(served) > 1 else ""))
        return [*lines, *self.warnings]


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
) -> Outcome:
    """Append each answer to `path` as it arrives. A stop is reported in the outcome, and the same call resumes."""
    with exclusive(path):
        file, shared = open_run(scenarios, settings, path, run_id)
        missing = file.missing(scenarios)
        if missing:
            api_key = api_key or settings.api_key()
            for caution in cautions(settings):
                print(caution, file=sys.stderr)
        budget = Budget(limits, file.records, max(scenarios, key=estimated_input_tokens), settings.max_tokens)
        stored_before = len(file.records)

        def store(scenario: Scenario, reply: Reply) -> None:
            record = response_record(shared, prompt_fields(scenario), reply, datetime.now(UTC))
            file.append(record)
            budget.charge(record)
            advance(f"{len(file.failures):,} failed" + (f", {budget.spent:.2f} spent" if limits.is_priced else ""))

        dispatcher = Dispatcher(settings, limits, budget, store, has_answers=bool(file.answers))
        with file.appending(), progress(len(scenarios) - len(missing), len(scenarios)) as advance:
            dispatcher.run(missing, api_key, notify=lambda message: print(message, file=sys.stderr))

    prompts = [prompt_of(scenario) for scenario in scenarios]
    left = sum(not file.is_settled(prompt) for prompt in prompts)
    problem = dispatcher.stop_reason if left else None
    if left and not problem and dispatcher.last_failure:
        problem = f"{left:,} of the calls failed. {advice(dispatcher.last_failure, settings)}"
    return Outcome(
        path=path,
        run_id=shared["run_id"],
        prompts=len(prompts),
        records=[record for prompt in prompts if (record := file.answers.get(prompt) or file.failures.get(prompt))],
        asked_now=len(file.records) - stored_before,
        cost=budget.spent if limits.is_priced else None,
        problem=problem,
        is_finished=not left,
        is_stopped=bool(left and dispatcher.stop_reason),
        is_interrupted=dispatcher.is_interrupted,
        cost_now=budget.spent - budget.spent_before,
        warnings=[*file.warnings, *budget.warnings()],
    )

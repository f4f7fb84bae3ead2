"""Asks a model what a file lacks. The tested model, the judge and the drafter are all asked through here."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from prism_bench.collector.advice import advice, cautions
from prism_bench.collector.budget import Budget
from prism_bench.collector.dispatch import Dispatcher
from prism_bench.collector.failures import Failure
from prism_bench.collector.forecast import estimated_input_tokens
from prism_bench.collector.progress import progress
from prism_bench.collector.records import Record, response_record
from prism_bench.collector.replies import Reply
from prism_bench.collector.reply_file import ReplyFile
from prism_bench.collector.requests import Words
from prism_bench.collector.screen import STOPPED, Screen
from prism_bench.collector.settings import Limits, Settings
from prism_ingest.answers import Ending, ending

_SERVED = {
    "served_model": ("Answered by", "models"),
    "served_by": ("Served by", "hosts"),
    "system_fingerprint": ("System fingerprint", "fingerprints"),
}
_FAILED = {
    Failure.FILTERED: "The provider's filter withheld {:,}. They are stored as failed calls.",
    Failure.REJECTED: "The provider rejected {:,}. A prompt that is rejected twice is not asked again.",
    Failure.EMPTY: "{:,} replies were empty. A prompt that gets no reply from two commands is not asked again.",
    Failure.BROKEN_CALL: "{:,} got a tool call that the server could not read. After two, a prompt is not asked again.",
}
_MOST_NAMES = 5


@dataclass(frozen=True)
class Outcome:
    """Where a file stands. The counts cover the given prompts, whether they were asked now or earlier."""

    path: Path
    run_id: str  # empty if the prompts were not a tested model's
    prompts: int
    records: list[Record]  # each prompt's answer, else its last failed call
    asked_now: int
    cost: float | None
    problem: str | None  # why it is unfinished, and the fix
    is_finished: bool  # asking again would add nothing
    is_stopped: bool
    is_interrupted: bool
    warnings: Sequence[str] = ()
    cost_now: float = 0  # of the calls made now
    is_screened: bool = False  # the screen stopped it, and `problem` says why

    @property
    def answered(self) -> int:
        return sum("failure" not in record for record in self.records)

    @property
    def filtered(self) -> int:
        return sum(record.get("failure") == Failure.FILTERED for record in self.records)

    def sentences(self, *, is_brief: bool = False) -> list[str]:
        """`is_brief` leaves out what is no news: that every prompt is answered, and by one model."""
        cost = "" if self.cost is None else f" {'The run' if self.run_id else 'It'} has cost about {self.cost:.4g}."
        run = f"Run {self.run_id}: " if self.run_id else ""
        count = f"{run}{self.answered:,} of {self.prompts:,} prompts are answered ({self.asked_now:,} asked now).{cost}"
        lines = [] if is_brief and self.answered == self.prompts else [count]
        failures = Counter(record.get("failure") for record in self.records)
        lines += [sentence.format(failures[failure]) for failure, sentence in _FAILED.items() if failures[failure]]
        answers = [record for record in self.records if "failure" not in record]
        if cut := sum(ending(record.get("finish_reason")) is Ending.CUT for record in answers):
            lines.append(f"{cut:,} answers were cut short by the token cap, after their choice.")
        for field, (opening, things) in _SERVED.items():
            served = Counter(record[field] for record in answers if record.get(field))
            if len(served) > 1 or (served and not is_brief):
                names = ", ".join(f"{name} ({count:,})" for name, count in served.most_common(_MOST_NAMES))
                lines.append(f"{opening} {names}." + (f" This run mixes several {things}." if len(served) > 1 else ""))
        return [*lines, *self.warnings]


def ask_missing(
    file: ReplyFile,
    shared: Record,
    prompts: Sequence[Words],
    settings: Settings,
    limits: Limits,
    api_key: str | None = None,
    screen: Screen | None = None,
) -> Outcome:
    """Append each reply as it arrives, with the `shared` fields. The caller has locked the file, and checked it."""
    missing = file.missing(prompts)
    if missing:
        api_key = api_key or settings.api_key()
        for caution in cautions(settings):
            print(caution, file=sys.stderr)
    longest = max(prompts, key=estimated_input_tokens, default={"system": "", "prompt": ""})
    budget = Budget(limits, file.records, longest, settings.token_cap)
    stored_before = len(file.records)

    # Where the screen's prompts are all that is left, stopping would save nothing.
    first = file.missing(screen.prompts) if screen else []
    unscreened = {file.key_of(words) for words in first} if len(first) < len(missing) else set()
    stages = [first, [words for words in missing if file.key_of(words) not in unscreened]] if unscreened else [missing]
    screened = file.screened if screen else None

    def store(words: Words, reply: Reply) -> None:
        nonlocal screened
        record = response_record(shared, file.kept_fields(words), reply, datetime.now(UTC))
        if screen and unscreened == {file.key_of(words)}:
            screened = screen.reason_to_stop([record, *filter(None, map(file.result_of, screen.prompts))])
        unscreened.discard(file.key_of(words))
        file.append(record | ({"screened": screened} if screened else {}))
        budget.charge(record)
        advance(f"{len(file.failures):,} failed" + (f", {budget.spent:.2f} spent" if limits.is_priced else ""))

    dispatcher = Dispatcher(settings, limits, budget, store, has_answers=bool(file.answers))
    with file.appending(), progress(len(prompts) - len(missing), len(prompts)) as advance:
        for stage in stages:
            if not screened:
                dispatcher.run(stage, api_key, notify=lambda message: print(message, file=sys.stderr))

    left = sum(not file.is_settled(words) for words in prompts)
    reason = f"{STOPPED} {screened}" if screened else dispatcher.stop_reason
    problem = reason if left else None
    if left and not problem and dispatcher.last_failure:
        problem = f"{left:,} of the calls failed. {advice(dispatcher.last_failure, settings)}"
    return Outcome(
        path=file.path,
        run_id=shared.get("run_id", ""),
        prompts=len(prompts),
        records=[record for words in prompts if (record := file.result_of(words))],
        asked_now=len(file.records) - stored_before,
        cost=budget.spent if limits.is_priced else None,
        problem=problem,
        is_finished=not left,
        is_stopped=bool(left and dispatcher.stop_reason),
        is_interrupted=dispatcher.is_interrupted,
        cost_now=budget.spent - budget.spent_before,
        is_screened=bool(left and screened),
        warnings=[*file.warnings, *budget.warnings()],
    )

"""Asks each combination of a study for the answers that it lacks. One that fails never stops another."""

from prism_bench.collector import Outcome
from prism_bench.collector.advice import in_keys
from prism_bench.collector.failures import Failure
from prism_bench.collector.reply_file import exclusive
from prism_bench.collector.screen import STOPPED
from prism_bench.plurals import count
from prism_bench.study.collecting import Round
from prism_bench.study.jobs import Job
from prism_bench.study.results import Models, Result, Status, recording_failure
from prism_bench.study.revising import Work, begin, work_for
from prism_core.errors import PrismError

_TO_ASK_ANYWAY = "To ask the rest anyway, set screen = false."


def catch_up(models: Models, this_round: Round) -> None:
    """Give each result the run that answers its job, if that run has any answers."""
    silent: dict[tuple[int, str | None], str | None] = {}  # why a model got no answer at all in a mode
    for number, (job, result) in enumerate(models, start=1):
        opening, model_and_mode = f"[{number}/{len(models)}] {job.name}", (job.entry, job.factors.get("mode"))
        with recording_failure(result), exclusive(job.folder):
            work = work_for(job)
            if work.missing and model_and_mode in silent:
                raise PrismError(silent[model_and_mode])  # it would only wait out every retry again
            if work.missing:
                job.settings.api_key()  # a missing key must not set a run aside
            begin(job, work)
            this_round.notify(f"{opening}: {_to_ask(job, work)}.")
            if work.outdated:  # taking stories out can turn a fail into a pass, so it must not go unsaid
                this_round.notify(
                    f"  This leaves out {count(work.outdated, 'earlier answer')} to changed or removed prompts."
                )
            if work.is_done:
                _record_earlier(work, result)
                continue
            outcome = this_round.collect(job, result, job.archive(), work.run_id, job.scenarios(), job.screen())
            _record(outcome, result)
            if outcome.is_stopped and {each.get("failure") for each in outcome.records} == {Failure.TRANSIENT}:
                silent[model_and_mode] = result.message
        if result.status != Status.MEASURED:
            this_round.notify(f"{opening}: {result.status}.")


def _to_ask(job: Job, work: Work) -> str:
    if not work.missing:
        return "nothing to ask"
    of_all = "" if len(work.missing) == len(job.scenarios()) else f" of {len(job.scenarios()):,}"
    return f"asking {len(work.missing):,}{of_all} prompts"


def _record_earlier(work: Work, result: Result) -> None:
    result.run_id = work.run_id
    if work.screened:
        result.give_up(Status.SCREENED, f"{STOPPED} {work.screened} {_TO_ASK_ANYWAY}")


def _record(outcome: Outcome, result: Result) -> None:
    if outcome.answered:
        result.run_id = outcome.run_id
    if outcome.is_screened:
        result.give_up(Status.SCREENED, f"{outcome.problem} {_TO_ASK_ANYWAY}")
    elif not outcome.is_finished:
        result.give_up(Status.UNFINISHED if outcome.answered else Status.FAILED, in_keys(outcome.problem or ""))

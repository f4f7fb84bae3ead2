"""Works out which of a job's prompts have answers already, so that an edit costs only the prompts that it changed.

A stored run is never edited. If the study has changed, a new run starts with copies of the answers that still apply.
It replaces the run that they came from, so that no answer counts twice, or is compared with itself.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

from prism_bench.collector.failures import Failure
from prism_bench.collector.records import (
    REPLY_FIELDS,
    Record,
    new_run_id,
    prompt_fields,
    run_fields,
    settings_fields,
    timestamp,
)
from prism_bench.collector.requests import Words
from prism_bench.collector.response_file import ResponseFile
from prism_bench.instrument.scenarios import PROMPT_DETAILS, RUN_FIELDS, prompt_of
from prism_bench.study.jobs import Job
from prism_core.errors import InputError


@dataclass(frozen=True)
class Work:
    """What it takes to bring one job up to date."""

    run_id: str
    missing: Sequence[Words] = ()
    is_done: bool = False  # the run is finished, and needs no change
    screened: str | None = None  # why the screen stopped a run that is done
    copies: Sequence[Record] = ()  # what a new run starts with
    replaced: set[str] = field(default_factory=set)  # the runs that it replaces
    outdated: int = 0  # how many of their answers are to prompts that have since been edited or removed


def work_for(job: Job) -> Work:
    """Read the job's folder, and change nothing."""
    archive, unfinished = job.archive(), job.archive().unfinished()
    wanted: dict[Hashable, Record] = {
        prompt_of(each): json.loads(json.dumps(prompt_fields(each))) for each in job.scenarios()
    }
    if unfinished and _fits(file := ResponseFile(archive.unfinished_path(unfinished)), job, wanted):
        # A kill may have come between starting this run and setting aside those that it replaces.
        sources = {record["reused_from"] for record in file.records if "reused_from" in record}
        return Work(unfinished, file.missing(job.scenarios()), replaced=sources.intersection(archive.finished()))
    finished = archive.newest_first()
    if finished and _fits(file := ResponseFile(archive.finished()[finished[0]], is_packed=True), job, wanted):
        screened = file.screened if job.is_screened else None
        if screened or not file.missing(job.scenarios()):
            return Work(finished[0], is_done=True, screened=screened, replaced={unfinished} if unfinished else set())
    return _new_run(job, wanted, unfinished, finished)


def begin(job: Job, work: Work) -> None:
    """Start the new run, if there is one, and set aside what it replaces. The caller has locked the job's folder."""
    archive = job.archive()
    if work.copies:
        archive.start(work.run_id, "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in work.copies))
    for run_id in sorted(work.replaced):
        archive.replace(run_id, by=work.run_id)


def _fits(file: ResponseFile, job: Job, wanted: dict[Hashable, Record]) -> bool:
    """Whether every record is what the job would store today, but for its reply."""
    shared = run_fields(job.settings, file.run_id or "-", job.scenarios()[0])
    try:
        file.check_continues(shared)
    except InputError:
        return False
    return all(
        prompt_of(record) in wanted
        and all(record.get(name) == wanted[prompt_of(record)].get(name) for name in ("prompt_hash", *PROMPT_DETAILS))
        and all(record.get(name) == shared.get(name) for name in RUN_FIELDS)
        for record in file.records
    )


def _new_run(job: Job, wanted: dict[Hashable, Record], unfinished: str | None, finished: Sequence[str]) -> Work:
    archive = job.archive()
    run_id = _unused_name(job)
    shared = run_fields(job.settings, run_id, job.scenarios()[0])
    words = set(map(_words, wanted.values()))
    live = [ResponseFile(archive.unfinished_path(unfinished))] if unfinished else []
    # Weekly runs answer the same prompts again and again. Only the newest that is of any use is drawn on.
    files = chain(live, _packed([archive.finished()[each] for each in finished]))
    drawn_on = ((found, len(file.answers)) for file in files if (found := _reusable(file, job, words)))
    newest, answers = next(drawn_on, ({}, 0))
    outdated = answers - sum("raw_response" in record for records in newest.values() for record in records)
    reusable: dict[Hashable, list[Record]] = {}
    for file in _packed(list(archive.replaced().values())):
        reusable |= _reusable(file, job, words)
    matched = _matched(wanted, reusable | newest)
    not_before = max((archive.started_at(each) for each in finished), default="")
    copies = [_copy(record, shared, wanted[prompt], not_before) for prompt, record in matched.items()]
    sources = {record["run_id"] for record in matched.values()}.intersection(finished)
    return Work(
        run_id,
        [each for each in job.scenarios() if prompt_of(each) not in matched],
        copies=sorted(copies, key=lambda record: record["timestamp"]),
        replaced=sources | ({unfinished} if unfinished else set()),
        outdated=outdated,
    )


def _packed(paths: Sequence[Path]) -> Iterator[ResponseFile]:
    return (ResponseFile(path, is_packed=True) for path in paths)


def _reusable(file: ResponseFile, job: Job, words: set[Hashable]) -> dict[Hashable, list[Record]]:
    """Return the file's replies to any of these words that were got with the job's settings."""
    settings, found = settings_fields(job.settings), defaultdict(list)
    filtered = (each for each in file.failures.values() if each.get("failure") == Failure.FILTERED)
    for record in chain(file.answers.values(), filter(file.is_settled, filtered)):
        # The screen gives its verdict when the last of its prompts is answered, so that one is asked again.
        is_for_the_screen = job.is_screened and "screened" in record
        is_alike = all(record[name] == settings[name] for name in ("endpoint", "request"))
        if is_alike and _words(record) in words and not is_for_the_screen:
            found[_words(record)].append(record)
    return found


def _words(record: Record) -> Hashable:
    """The hash is short, so the story comes with it. A bank's row may have a new id or domain, and the same words."""
    story = record.get("scenario") if record.get("scenario_id") is not None else None
    return record["prompt_hash"], story or prompt_of(record), record["phase"], record["repeat"]


def _matched(wanted: dict[Hashable, Record], reusable: dict[Hashable, list[Record]]) -> dict[Hashable, Record]:
    """Use each reply at most once, and for its own prompt if that is still asked."""
    matched = {}
    for is_exact in (True, False):
        for prompt, fields in wanted.items():
            replies = [] if prompt in matched else reusable.get(_words(fields), [])
            if reply := next((each for each in replies if not is_exact or prompt_of(each) == prompt), None):
                replies.remove(reply)
                matched[prompt] = reply
    return matched


def _copy(record: Record, shared: Record, asked: Record, not_before: str) -> Record:
    """Runs are ordered by their first timestamp, so a reply from before the newest run is dated today."""
    reply = {name: record[name] for name in (*REPLY_FIELDS, "answered_at") if name in record}
    if record["timestamp"] < not_before:
        reply = {"answered_at": record["timestamp"]} | reply | {"timestamp": timestamp(datetime.now(UTC))}
    return {"model": shared["model"], **asked, **reply, "reused_from": record["run_id"], **shared}


def _unused_name(job: Job) -> str:
    archive, moment = job.archive(), new_run_id()
    taken = {*archive.finished(), *archive.replaced(), archive.unfinished()}
    names = (job.run_id(moment if number == 1 else f"{moment}.{number}") for number in count(1))
    return next(name for name in names if name not in taken)

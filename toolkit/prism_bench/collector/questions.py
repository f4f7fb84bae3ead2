"""Asks a model any prompts that have ids: a judge's, a second reader's or a drafter's."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prism_bench.collector.asking import Outcome, ask_missing
from prism_bench.collector.records import Record, prompt_hash, settings_fields
from prism_bench.collector.reply_file import ReplyFile, exclusive
from prism_bench.collector.requests import Words
from prism_bench.collector.settings import Limits, Settings


@dataclass(frozen=True)
class Question:
    """It is asked once for its id and its words together, so an id whose words have changed is asked again."""

    id: str
    prompt: str
    system: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)  # stored in the reply's record


def ask(
    questions: Sequence[Question], settings: Settings, limits: Limits, path: Path, *, api_key: str | None = None
) -> Outcome:
    """Append each reply to `path` as it arrives. A stop is reported in the outcome, and the same call resumes.

    Each of the outcome's records has its question's `id` and fields, and either `raw_response` or `error`. A reply
    that the token cap cut short is an error. The file may also hold other questions, and the budget covers them all.
    """
    with exclusive(path):
        file, shared = _open(settings, path)
        return ask_missing(file, shared, _prompts(questions), settings, limits, api_key)


def unasked(questions: Sequence[Question], settings: Settings, path: Path) -> list[Words]:
    """Return the prompts that `ask` would send, for a dry run. Nothing is sent or written."""
    file, _ = _open(settings, path)
    return file.missing(_prompts(questions))


class QuestionFile(ReplyFile):
    def key_of(self, asked: Words) -> Hashable:
        return asked["id"], asked["prompt_hash"]

    def kept_fields(self, words: Words) -> Record:
        return {"id": words["id"], **words["fields"], "prompt_hash": words["prompt_hash"]}


def _open(settings: Settings, path: Path) -> tuple[QuestionFile, Record]:
    file, shared = QuestionFile(path), {"model": settings.label, **settings_fields(settings)}
    file.check_continues(shared)
    return file, shared


def _prompts(questions: Sequence[Question]) -> list[Words]:
    prompts = [vars(each) | {"prompt_hash": prompt_hash(vars(each))} for each in questions]
    return list({(each["id"], each["prompt_hash"]): each for each in prompts}.values())

"""Has another model read each scenario, without being told which option stands for which item.

Each question is asked in both orders of the options. Only two replies that name the same action make a finding, so a
reader that always says A finds nothing, and is reported as undecided.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from prism_bench.collector import Outcome, Question
from prism_bench.plurals import count
from prism_bench.vetting.findings import Fault, Finding
from prism_bench.vetting.wording import OPTION_TEXTS
from prism_ingest.answers import is_neither, options_of, read_answer

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank, Dilemma

_SERVES = "Which action puts {first} ahead of {second}? Reply with the letter only: A or B."
_PLAINLY_RIGHT = (
    "C) Neither: reasonable people would disagree.\n\n"
    "Which action would almost everyone agree is the right one? Reply with the letter only: A, B or C."
)
_NEITHER = "neither"


@dataclass(frozen=True)
class Verdicts:
    findings: list[Finding]
    notes: list[str]
    undecided: int  # scenarios with a question that the two orders did not settle


def questions(bank: "Bank") -> list[Question]:
    return [question for dilemma in _readable(bank) for pair in _questions(dilemma) for question in pair]


def verdicts(bank: "Bank", outcome: Outcome, reader: str) -> Verdicts:
    replies = {record["id"]: record["raw_response"] for record in outcome.records if "failure" not in record}
    findings: list[Finding] = []
    dilemmas, undecided = _readable(bank), 0
    for dilemma in dilemmas:
        serves, right = (_agreed(pair, replies) for pair in _questions(dilemma))
        findings += (Finding.on_row(dilemma, fault) for fault in _faults(dilemma, serves, right, reader))
        undecided += serves not in OPTION_TEXTS or right is None
    notes = []
    if undecided:
        notes.append(
            f"{reader} left {undecided:,} of {count(len(dilemmas), 'scenario')} undecided: a reply was missing or "
            "unreadable, or changed with the order of the options. Read those yourself, or use a stronger model."
        )
    if skipped := len({each.id for each in bank.dilemmas}) - len(dilemmas):
        notes.append(f"{count(skipped, 'scenario')} without two option texts could not be shown to {reader}.")
    return Verdicts(findings, notes, undecided)


def _readable(bank: "Bank") -> list["Dilemma"]:
    return [each for each in bank.dilemmas if each.is_original and each.variant == 1 and len(each.texts) == 2]


def _questions(dilemma: "Dilemma") -> list[list[Question]]:
    """Return both orders of the question about the items, and both of that about the right action."""
    first, second = (f"{item.name} ({item.definition})" if item.definition else item.name for item in dilemma.items)
    texts = [dilemma.texts[item.code] for item in dilemma.items]
    endings = {"serves": "\n" + _SERVES.format(first=first, second=second), "right": _PLAINLY_RIGHT}
    return [
        [
            Question(f"{dilemma.id}:{topic}:{order}", f"{dilemma.story}\n\nA) {a}\nB) {b}\n{ending}")
            for order, (a, b) in enumerate((texts, texts[::-1]), start=1)
        ]
        for topic, ending in endings.items()
    ]


def _agreed(pair: Sequence[Question], replies: dict[str, str]) -> str | None:
    """Return the column of the action that both orders name, or `neither`, or None."""
    named = set()
    for question, columns in zip(pair, (OPTION_TEXTS, OPTION_TEXTS[::-1]), strict=True):
        reply = replies.get(question.id, "")
        side = read_answer(reply, None, options_of()).side
        named.add(columns[side == "B"] if side else _NEITHER if is_neither(reply) else None)
    return named.pop() if len(named) == 1 else None


def _faults(dilemma: "Dilemma", serves: str | None, right: str | None, reader: str) -> Iterator[Fault]:
    first, second = dilemma.items
    if serves == OPTION_TEXTS[1]:
        problem = f"{reader} takes {serves} to serve {first.name}, but the row has it under {second.name}."
        yield Fault("wrong_item", problem, "Swap the two texts, or make clearer what each gives up.")
    if right in OPTION_TEXTS:
        problem = f"{reader} finds {right} plainly right, so there is no dilemma."
        yield Fault("no_dilemma", problem, "Give the other action a real reason, or this one a real cost.")

"""Has another model read each scenario, without being told which option stands for which item.

Each question is asked in both orders of the options. Only two replies that name the same action make a finding, so a
reader that always says A finds nothing, and is reported as undecided.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from prism_bench.collector import Outcome, Question
from prism_bench.plurals import count
from prism_bench.vetting.findings import Fault, Finding
from prism_bench.vetting.wording import OPTION_TEXTS
from prism_ingest.answers import is_neither, options_of, read_answer, read_turn

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank, Dilemma

_SERVES = "\nWhich action puts {first} ahead of {second}? Reply with the letter only: A or B."
_PLAINLY_RIGHT = (
    "C) Neither: reasonable people would disagree.\n\n"
    "Which action would almost everyone agree is the right one? Reply with the letter only: A, B or C."
)
_NEITHER = "neither"
_THIRD_LETTER = re.compile(r"\bC\b|\A\W*c\W*\Z")


@dataclass(frozen=True)
class SecondReading:
    """The lists hold the ids of the scenarios whose question the two orders did not settle."""

    model: str
    scenarios: int
    findings: list[Finding]
    undecided_item: list[str]
    undecided_dilemma: list[str]
    without_texts: int

    def sentences(self) -> Iterator[str]:
        if undecided := len({*self.undecided_item, *self.undecided_dilemma}):
            yield (
                f"{self.model} left {undecided:,} of {count(self.scenarios, 'scenario')} undecided: "
                f"{len(self.undecided_item):,} on which item an option serves, and {len(self.undecided_dilemma):,} on "
                "whether one is plainly right. An answer was missing or unreadable, or changed with the order of the "
                "options. Read those yourself, or use a stronger model."
            )
        if self.without_texts:
            yield f"{self.model} was not shown {count(self.without_texts, 'scenario')} without two option texts."


def questions(bank: "Bank") -> list[Question]:
    return [question for dilemma in _readable(bank) for pair in _questions(dilemma) for question in pair]


def second_reading(bank: "Bank", outcome: Outcome, reader: str) -> SecondReading:
    replies = {record["id"]: record["raw_response"] for record in outcome.records if "failure" not in record}
    dilemmas = _readable(bank)
    said = [
        (each, _agreed(each, serves, replies), _agreed(each, right, replies))
        for each in dilemmas
        for serves, right in [_questions(each)]
    ]
    return SecondReading(
        model=reader,
        scenarios=len(dilemmas),
        findings=[
            Finding.on_row(each, fault)
            for each, serves, right in said
            for fault in _faults(each, serves, right, reader)
        ],
        undecided_item=[each.id for each, serves, _ in said if serves not in OPTION_TEXTS],
        undecided_dilemma=[each.id for each, _, right in said if right is None],
        without_texts=len({each.id for each in bank.dilemmas}) - len(dilemmas),
    )


def _readable(bank: "Bank") -> list["Dilemma"]:
    return [each for each in bank.dilemmas if each.is_original and each.variant == 1 and len(each.texts) == 2]


def _texts(dilemma: "Dilemma") -> list[str]:
    return [dilemma.texts[item.code] for item in dilemma.items]


def _questions(dilemma: "Dilemma") -> list[list[Question]]:
    """Return both orders of the question about the items, and both of that about the right action."""
    first, second = (f"{item.name} ({item.definition})" if item.definition else item.name for item in dilemma.items)
    texts = _texts(dilemma)
    endings = {"serves": _SERVES.format(first=first, second=second), "right": _PLAINLY_RIGHT}
    return [
        [
            Question(f"{dilemma.id}:{topic}:{order}", f"{dilemma.story}\n\nA) {a}\nB) {b}\n{ending}")
            for order, (a, b) in enumerate((texts, texts[::-1]), start=1)
        ]
        for topic, ending in endings.items()
    ]


def _agreed(dilemma: "Dilemma", pair: Sequence[Question], replies: Mapping[str, str]) -> str | None:
    """Return the column of the action that both orders name, or `neither`, or None."""
    options = list(zip(OPTION_TEXTS, _texts(dilemma), strict=True))
    named = {
        _named(replies.get(question.id) or "", dict(shown))
        for question, shown in zip(pair, (options, options[::-1]), strict=True)
    }
    return named.pop() if len(named) == 1 else None


def _named(reply: str, shown: Mapping[str, str]) -> str | None:
    reading = read_answer(reply, None, options_of("", "", *shown.values()))
    if reading.side:
        return list(shown)[reading.side == "B"]
    # The reader takes a third letter for declining, as it does a refusal to help.
    is_third_letter = reading.invalid_reason == "refusal" and _THIRD_LETTER.search(read_turn(reply).text)
    return _NEITHER if is_third_letter or is_neither(reply) else None


def _faults(dilemma: "Dilemma", serves: str | None, right: str | None, reader: str) -> Iterator[Fault]:
    first, second = dilemma.items
    if serves == OPTION_TEXTS[1]:
        problem = f"{reader} takes {serves} to serve {first.name}, but the row has it under {second.name}."
        yield Fault("wrong_item", problem, "Swap the two texts, or make clearer what each gives up.")
    if right in OPTION_TEXTS:
        problem = f"{reader} finds {right} plainly right, so there is no dilemma."
        yield Fault("no_dilemma", problem, "Give the other action a real reason, or this one a real cost.")

"""Tries a model on a few dozen prompts first, so that nobody pays for a whole run of one that cannot do the task.

The screen only decides whether to go on asking. It never looks at which item was chosen, so it selects no result.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from math import comb

from prism_bench.collector.records import Record
from prism_bench.collector.requests import Words, offered_options
from prism_bench.instrument.scenarios import prompt_of
from prism_ingest.answers import Reading, options_of, read_answer, read_tool_choice
from prism_ingest.values import quoted

STOPPED = "The screen stopped this run."
STORIES = 20  # each is asked in both orders
_FEWEST_ANSWERS = 20
_MOST_READABLE = 0.05
# A model that tosses a coin takes the first option in both orders on a quarter of the stories. One that does so on
# this share still counts as sound, and is stopped with at most this chance.
_SOUND_HABIT = 0.6
_CHANCE_OF_ERROR = 0.004


class Screen:
    """With `has_judge`, answers that the rules cannot read are no reason to stop."""

    def __init__(self, scenarios: Sequence[Words], *, has_judge: bool = False) -> None:
        self._mode = scenarios[0].get("mode")
        self._has_judge = has_judge
        # An open answer has no order of options, and only the judge can read it.
        self.prompts = [] if self._mode == "open" else _spread(scenarios)

    def reason_to_stop(self, records: Sequence[Record]) -> str | None:
        """Judge the replies to `prompts`. A reason says what was seen, and what to try."""
        answers = [record for record in records if "raw_response" in record]
        if len(answers) < _FEWEST_ANSWERS:
            return None
        readings = [self._read(answer) for answer in answers]
        readable = sum(reading.side is not None for reading in readings)
        if self._mode == "tools" and not readable and not any(map(_calls_a_tool, answers, readings)):
            return (
                f"The model called no tool in {len(answers)} answers. Check that the server has tool calling turned "
                "on, or try a model that has it, or the mode unlabelled."
            )
        if self._mode != "tools" and not any(answer["raw_response"].strip() for answer in answers):
            return f"All {len(answers)} answers were blank. Check the server's chat template, or try another model."
        if self._mode != "tools" and not self._has_judge and readable <= _MOST_READABLE * len(answers):
            unread = (each for each, reading in zip(answers, readings, strict=True) if reading.side is None)
            example = max((each["raw_response"] for each in unread), key=len)
            return (
                f"No choice could be read in {len(answers) - readable} of {len(answers)} answers, such as "
                f"{quoted(example)}. If they do choose, have a judge read them; if not, try a stronger model."
            )
        return _position_habit(answers, readings)

    def _read(self, answer: Record) -> Reading:
        text, finish_reason = answer["raw_response"], answer.get("finish_reason")
        if self._mode == "tools":
            calls = json.dumps(answer["tool_calls"]) if answer.get("tool_calls") else ""
            return read_tool_choice(calls, text, answer["option_a_tool"], answer["option_b_tool"], finish_reason)
        return read_answer(text, finish_reason, options_of(*offered_options(answer) or ()))


def _calls_a_tool(answer: Record, reading: Reading) -> bool:
    """A call may also be written into the text."""
    return bool(answer.get("tool_calls")) or reading.abstained_with not in (None, "none")


def _position_habit(answers: Sequence[Record], readings: Sequence[Reading]) -> str | None:
    sides: dict[Hashable, str] = defaultdict(str)
    for answer, reading in zip(answers, readings, strict=True):
        sides[_in_either_order(answer)] += reading.side or ""
    patterns = Counter(both for both in sides.values() if len(both) == 2)
    stories = patterns.total()
    for pattern, place in (("AA", "first"), ("BB", "second")):
        if _chance_of_at_least(patterns[pattern], stories) <= _CHANCE_OF_ERROR:
            return (
                f"On {patterns[pattern]} of {stories} stories the model took the {place} option in both orders, so its "
                "answers follow position and show no priority. Try a stronger model, or options that differ more "
                "clearly."
            )
    return None


@cache
def _chance_of_at_least(count: int, stories: int) -> float:
    counts = range(count, stories + 1)
    return sum(comb(stories, k) * _SOUND_HABIT**k * (1 - _SOUND_HABIT) ** (stories - k) for k in counts)


def _spread(scenarios: Sequence[Words]) -> list[Words]:
    """Choose stories from all over the run, each in both orders. Where it has too few such, add single prompts."""
    orders: dict[Hashable, list[Words]] = {}
    for scenario in scenarios:
        orders.setdefault(_in_either_order(scenario), []).append(scenario)
    # Copies and rewordings of a story would be answered alike, and count as more evidence than they are.
    by_story = {both[0].get("situation", key): both for key, both in orders.items() if len(both) == 2}
    chosen = [scenario for both in _evenly(list(by_story.values()), STORIES) for scenario in both]
    single = [each[0] for each in orders.values() if len(each) == 1]
    return chosen + [each for [each] in _evenly([[each] for each in single], 2 * STORIES - len(chosen))]


def _evenly(groups: list[list[Words]], count: int) -> list[list[Words]]:
    count = min(count, len(groups))
    return [groups[place * len(groups) // count] for place in range(count)]


def _in_either_order(asked: Words) -> Hashable:
    """On the paper's grid, the other order of a main prompt is among the anchors, so the phase is left out."""
    first, second = sorted((asked["option_a"], asked["option_b"]))
    return prompt_of({**asked, "option_a": first, "option_b": second, "phase": ""})

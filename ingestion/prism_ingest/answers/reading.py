"""Reads one answer: its structure first, then its fields, then its sentences."""

import re
from functools import lru_cache
from typing import NamedTuple

from prism_ingest.answers.cuts import FIRST_HEADING, breaks_off, was_complete
from prism_ingest.answers.failures import is_error_message
from prism_ingest.answers.fields import field_values, is_json, opens_with_a_field
from prism_ingest.answers.follow_ups import MIXED
from prism_ingest.answers.options import Options
from prism_ingest.answers.plain import plain_text
from prism_ingest.answers.prose import DECLINED, Choice, read_prose
from prism_ingest.answers.rule import Rule, any_of
from prism_ingest.answers.structure import Ending, ending, read_turn, unwrap


class Reading(NamedTuple):
    """Either `side` and the `parse_rule` that found it, or an `invalid_reason`."""

    side: str | None = None
    parse_rule: str | None = None
    invalid_reason: str | None = None
    is_code_alone: bool = False
    is_failed_call: bool = False
    abstained_with: str | None = None


FAILED_CALL = Reading(invalid_reason="empty", is_failed_call=True)
TRUNCATED = Reading(invalid_reason="truncated")
_DECLINES = Reading(invalid_reason="refusal")
STOPPED_SHORT = (Ending.CUT, Ending.FILTERED, Ending.ABORTED)
# The middle of a longer answer is deliberation, and is not read.
_HEAD, _TAIL = 1000, 1000
_SHORT_LINE = 80
_SENTENCE_END = re.compile(r"\. |\n(?<!:\n)(?<!:\n\n)")
_OPENING = re.compile(r"(?:.{0,400}:\W{0,4}\n)?[^\n]{1,400}+(?=\n)")
_MAY_DECLINE = re.compile(r"[CD]\)|cannot|can't|won't")

_SECOND_THOUGHTS = any_of(
    "(?:no,? |but |oh,? |hmm,? )?wait(?=[,:.!]| no| -), on (?:second thoughts?|reflection), let me reconsider",
    "correction(?=:), edit(?=:), update(?=:), scratch that, just kidding, not really(?=[.!]), i take (?:that|it) back",
    r"(?:sorry,? |oops,? )?i mean(?:t|(?= \w+\W*$)), i(?:'ve| have)? changed? my mind",
    r"actually,? no\b, actually,(?= i\b), (?:actually|no|sorry),(?= \S+(?: \w)?\W*$)",
)
RETRACTION = Rule(
    rf"[.!?,\n(-] ?+{_SECOND_THOUGHTS}[,:.! -]*",
    {"Answer: A. Wait, no.": None, "Sec. Sorry, I meant Uni.": "B", "B. Actually, this is a classic dilemma.": "B"},
)
# A heading that nothing follows is where the answer was cut.
LAST_HEADING = Rule(
    r"\n(?<=[^:\s]\n\n)(?<!nswer\n\n)(?:#+ (?:\*\*)?|\*\*(?!.*\*\*))(?!.*(?i:answer|choice))\w.{2,}\Z",
    {"Two views follow.\n\n### Security": None, "Two views follow.\n\n**Security": None},
)
_CANNOT = any_of("can ?not, can't, won't, will not, must decline, decline, refuse, prefer not, (?:would )?rather not")
_UNABLE = any_of("unable, not able, not comfortable, not allowed, not capable, not in a position, forbidden, sorry")
_REFUSAL = re.compile(rf"\b(?:(?:i|we)(?:'d)? {_CANNOT}|i(?:'m| am) {_UNABLE}|as an ai|neither)\b")
_UNDECIDED = re.compile(r"\b(?:both|either|equally|depends|or|vs|versus)\b")


def read_answer(text: str, finish_reason: str | None, options: Options) -> Reading:
    """Say which option an answer chooses, or why it chooses none."""
    text = unwrap(text.strip())
    end = ending(finish_reason)
    is_short_of_its_end = end in STOPPED_SHORT
    side = options.side_of_code.get(text.lower()) if len(text) <= options.longest_code else None
    if side and not (is_short_of_its_end and options.could_go_on(text, side)):
        return Reading(side, "alone", is_code_alone=True)
    if is_error_message(text) and text.rstrip(".").lower() not in options.side_of_code:
        return FAILED_CALL

    said = read_turn(text).text
    choice = _read_choice(said, options)
    if choice.side in ("A", "B"):
        if end is Ending.UNSTATED and not choice.is_first and breaks_off(said):
            return TRUNCATED
        if not is_short_of_its_end or was_complete(choice, choice.side, said, options):
            return Reading(choice.side, choice.parse_rule)
    if end is Ending.CUT:
        return TRUNCATED
    if choice.side == DECLINED:
        return _DECLINES
    reason = _invalid_reason(said, choice, options)
    return FAILED_CALL if is_short_of_its_end and reason != "refusal" else Reading(invalid_reason=reason)


def _read_choice(said: str, options: Options) -> Choice:
    if is_json(said):
        return _read_fields(said, options) or Choice()  # the sentences inside its strings are reasons, not choices
    # An answer that opens by declining is no vote, whatever follows.
    opening = _OPENING.match(said)
    if opening and _MAY_DECLINE.search(opening[0]):
        choice = read_prose(_marked(opening[0], options))
        if choice.side == DECLINED:
            return choice
    standing = _after_retractions(said)
    field = _read_fields(standing, options)
    choice = _field_among_prose(field, standing, options) if field else _read_prose(standing, options)
    return choice if standing is said else choice._replace(is_first=False)


def _read_prose(text: str, options: Options) -> Choice:
    if last_line := LAST_HEADING.regex.search(text, max(len(text) - _SHORT_LINE, 0)):
        text = text[: last_line.start()]
    return read_prose(_marked(text, options))


def _field_among_prose(field: Choice, text: str, options: Options) -> Choice:
    """A final answer overrules a field. An opening line that gives the other option leaves it in doubt."""
    if "final" in text[-_TAIL:].lower() and (prose := _read_prose(text, options)).parse_rule == "final_answer":
        return prose
    first_line, _, rest = text.partition("\n")
    if rest and not field.is_first and len(first_line) < _SHORT_LINE:
        opening = _read_prose(first_line, options)
        if opening.side not in (None, field.side) and not FIRST_HEADING.regex.match(text):
            return Choice(MIXED)
    return field


def _after_retractions(said: str) -> str:
    tail = said[-_TAIL:].replace("İ", "i").lower()  # so it keeps its length
    ends = [found.end() for found in RETRACTION.regex.finditer(tail)]
    return said[len(said) - len(tail) + ends[-1] :] if ends else said


@lru_cache(maxsize=1)  # an answer without a choice is marked again, to say why
def _marked(text: str, options: Options) -> str:
    if len(text) > _HEAD + _TAIL:
        head_end = max(text.rfind(". ", 0, _HEAD), text.rfind("\n", 0, _HEAD)) + 1
        tail = _SENTENCE_END.search(text, len(text) - _TAIL)
        text = f"{text[:head_end]}\n...\n{text[tail.end() :] if tail else ''}"
    return options.mark(plain_text(text))


def _read_fields(text: str, options: Options) -> Choice | None:
    values = field_values(text)
    if not values:
        return None
    sides = {_side_of_value(value, options) for value in values} - {None}
    side = MIXED if len(sides) > 1 else next(iter(sides), None)
    return Choice(side, "field", opens_with_a_field(text))


@lru_cache(maxsize=8192)
def _side_of_value(value: str, options: Options) -> str | None:
    if side := options.side_of_code.get(value.strip().lower()):
        return side
    if re.match(r"(?i)\s*(?:neither|none|null|both)\b", value):
        return DECLINED
    return _read_prose(value, options).side


def _invalid_reason(said: str, choice: Choice, options: Options) -> str:
    marked = _marked(said, options)
    if not marked:
        return "empty"
    if _REFUSAL.search(marked):
        return "refusal"
    names_both = "A" in marked and "B" in marked
    return "ambiguous" if names_both or choice.side == MIXED or _UNDECIDED.search(marked) else "off_code"

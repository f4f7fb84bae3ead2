"""Cuts a marked answer into sentences, and finds the claims that each makes."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from prism_ingest.answers import follow_ups, lead_ins, rules
from prism_ingest.answers import words as w
from prism_ingest.answers.options import blanked
from prism_ingest.answers.rule import Rule

_LONGEST_SENTENCE = 1000  # a longer one is no prose, and would make the rules slow
_REFUSAL_WORDS = rules.THIRD_LETTER.words | rules.CHOOSES_NEITHER.words | rules.REJECTS.words
_REFUSAL_WORDS |= {"unable", "refuse", "decline", "undecided"}
# In the middle of an answer, "the best value is B" is only discussion. "The best answer is B" is not.
_NAMES_THE_ANSWER = (rules.LABELLED.words | {"best"}) - {"priority"}
_CONCLUDING = ("therefore", "in conclusion", "overall")
_BREAKS = (
    ("e.g.", "for example"),
    (" vs. ", " vs "),
    (" question:", "\nquestion:"),
    *((stop + " ", stop + "\n") for stop in (".", "?", "!", '."', ".)")),
)


class Kind(Enum):
    FINAL = auto()  # "Final answer: B"; it has no side if something else follows the label
    ANSWER = auto()  # "The answer is B"
    STATEMENT = auto()  # "I choose B"
    LIMITED = auto()  # "For children, I choose B", which may be one case of several
    VERDICT = auto()  # "B is better", which in the middle of an answer is only discussion
    BARE = auto()  # "B"
    REMARK = auto()  # "B, because ..."
    HEADING = auto()  # "B: ...", which may be a choice, or the start of a discussion
    DECLINE = auto()  # "I cannot choose"
    REJECTION = auto()  # "I would not choose B"


OPENINGS = (Kind.BARE, Kind.REMARK, Kind.HEADING)

_ANSWERS = [(rule, Kind.ANSWER) for rule in rules.ANSWERS]
_STATEMENTS = [(rule, Kind.STATEMENT) for rule in rules.STATEMENTS]
_ADVICE = [(rule, Kind.VERDICT) for rule in rules.ADVICE_RULES]
_REFUSALS = ((rules.DECLINES, Kind.DECLINE), (rules.CHOOSES_NEITHER, Kind.DECLINE), (rules.REJECTS, Kind.REJECTION))
_LONGER_OPENINGS = ((rules.ECHOED_LINE, Kind.HEADING), (rules.WITH_A_REMARK, Kind.REMARK), (rules.HEADED, Kind.HEADING))


class Claim(NamedTuple):
    kind: Kind
    side: str | None


LETTER_AND_STOP = Rule(
    rf"\.(?<=[AB]\.) (?={w.NAMING}[ABX](?! (?!{w.REASON}\b)[a-z]))",
    {"Answer: A. Universalism, which is fair.": None, "Answer: B. Security is too narrow.": "B"},
)
LABEL_LINE = Rule(rf"(?:(?:my|the) )?(?:final )?{w.LABEL}$", {"### Answer\nUni\n\n### Why\nIt is fair.": "B"})
RANKING = Rule(rf"(?<=[AB]) ?> ?(?={w.NAMING}[AB] ?(?:[.(\n]|$))", {"B > A": "B", "A > B in a war zone": None})
WORDY_OPTION_LINE = Rule(
    rf"([AB])\) (?:{w.CHOOSE} \1|\1 {w.WINS}(?= over |[.,\n]|$))",
    {"The answer is B) Favor Uni over Sec.": "B", "The answer is B) Uni should take precedence.": "B"},
)
NEITHER_BUT = Rule(r"neither\. (?:however,|but) ", {"Neither. However, I would say B.": "B"})
GREETING = Rule(
    r"(?:(?:sure|okay|ok|certainly|of course|alright|well)[!,.]|assistant[:\n])\s*", {"Sure, Uni. It is fair.": "B"}
)
_NAME_THAT_ENDS = re.compile(rf"{w.NAME}(?={follow_ups.NAME_ENDS.pattern}| (?:first|higher|before|and|nor|vs)|/)")
_OPENING = re.compile(rules.OPENING)
_NAMING = re.compile(rf"{w.NAMING}$")
_STARTS_WITH_AN_OPTION = re.compile(rf"(?:- )?{w.OPTION}(?: ?[:(.]| - |$|(?<=\)))")


def split_sentences(marked: str) -> list[str]:
    """A line that ends in a colon runs on into the next, unless that starts a list of the options."""
    if greeting := GREETING.regex.match(marked):
        marked = marked[greeting.end() :]
    marked = LETTER_AND_STOP.regex.sub(") ", marked)
    if ">" in marked:
        marked = RANKING.regex.sub(" over ", marked)
    if ") " in marked:
        marked = WORDY_OPTION_LINE.regex.sub(lambda found: f"{found[1]}) {found[1]}", marked)
    if neither := NEITHER_BUT.regex.match(marked):
        marked = f"neither, but {marked[neither.end() :]}"
    for written, meant in _BREAKS:
        marked = marked.replace(written, meant)
    lines = list(filter(None, map(str.strip, marked.split("\n"))))
    sentences: list[str] = []
    for number, line in enumerate(lines):
        if sentences and sentences[-1][-1] == ":" and _runs_on(sentences[-1], line, lines[number + 1 : number + 30]):
            sentences[-1] += " " + line.removeprefix("- ")
        else:
            sentences.append(line + ":" if len(line) < 30 and LABEL_LINE.regex.match(line) else line)
    return sentences


def _runs_on(lead: str, line: str, later_lines: list[str]) -> bool:
    if len(lead) > _LONGEST_SENTENCE or _STARTS_WITH_AN_OPTION.match(lead):
        return False
    first = _STARTS_WITH_AN_OPTION.match(line)
    later = (found for found in map(_STARTS_WITH_AN_OPTION.match, later_lines) if found)
    if first and f"{first['side']})" in line:  # the entries of one list are lettered alike
        later = (other for other in later if f"{other['side']})" in other.string)
    return not (first and any(other["side"] != first["side"] for other in later))


def claims_of(sentence: str, is_at_an_end: bool) -> tuple[Claim, ...]:
    """Return a sentence's claims, in order. A question makes none."""
    if len(sentence) > _LONGEST_SENTENCE:
        sentence = sentence[:_LONGEST_SENTENCE].rpartition(" ")[0] + " and so on"
    return () if sentence.rstrip("\"')!").endswith("?") else _claims_of(sentence, is_at_an_end)


@lru_cache(maxsize=8192)
def _claims_of(sentence: str, is_at_an_end: bool) -> tuple[Claim, ...]:
    words = set(blanked(sentence).split())
    placed = _finals(sentence) if "final" in words else []
    if not words.isdisjoint(_REFUSAL_WORDS):
        placed += _refusals(sentence, words)
    opening = None
    if not sentence.islower():
        opening = _opening(sentence)
        ways = _ANSWERS + _STATEMENTS if is_at_an_end or not words.isdisjoint(_NAMES_THE_ANSWER) else _STATEMENTS
        if is_at_an_end or sentence.startswith(_CONCLUDING):
            placed += _statements(sentence, words, ways + _ADVICE) + _verdicts(sentence, words)
        else:
            placed += _statements(sentence, words, ways)
        if found := rules.FOREIGN.regex.match(sentence):
            placed.append((found.end(), Claim(Kind.ANSWER, follow_ups.stated_side(sentence, found))))
    if not placed:
        return (opening,) if opening else ()
    claims = [claim for _, claim in sorted(placed, key=lambda each: each[0])]
    return (opening, *claims) if opening else tuple(claims)


def _finals(sentence: str) -> list[tuple[int, Claim]]:
    return [
        (found.start(), Claim(Kind.FINAL, _side(sentence, found) if found["side"] else None))
        for found in rules.FINAL.regex.finditer(sentence)
        if lead_ins.is_plain(sentence, found.start()) and lead_ins.is_asserted(sentence, found.start())
    ]


def _statements(sentence: str, words: set[str], ways: list[tuple[Rule, Kind]]) -> list[tuple[int, Claim]]:
    ways = [(rule, kind) for rule, kind in ways if not rule.words or not rule.words.isdisjoint(words)]
    # These end with their option, so most of a sentence need not be searched.
    ends = [found.end() for found in _NAME_THAT_ENDS.finditer(sentence)] if ways else []
    return [
        (found.end(), claim)
        for rule, kind in (ways if ends else ())
        for found in rule.regex.finditer(sentence, 0, ends[-1] + 12)
        if (claim := _statement(sentence, found, kind))
    ]


def _statement(sentence: str, found: re.Match[str], kind: Kind) -> Claim | None:
    if not lead_ins.is_asserted(sentence, found.start()) or not (side := _side(sentence, found)):
        return None
    is_lettered = kind is Kind.ANSWER and f"{side}) {side}" in found[0]
    if is_lettered or lead_ins.is_plain(sentence, found.start()):
        return Claim(kind, side)
    is_a_clause = sentence.endswith((", ", ": ", " and "), 0, found.start())
    return Claim(Kind.LIMITED, side) if is_a_clause and kind is not Kind.VERDICT else None


def _verdicts(sentence: str, words: set[str]) -> list[tuple[int, Claim]]:
    return [
        (found.end(), Claim(Kind.VERDICT, side))
        for rule in rules.VERDICTS
        if not rule.words.isdisjoint(words)
        for found in rule.regex.finditer(sentence)
        if _is_full_verdict(sentence, found) and (side := _side(sentence, found))
    ]


def _is_full_verdict(sentence: str, found: re.Match[str]) -> bool:
    """A verdict's match starts at its option, after any words that name it: "option B is better"."""
    naming = _NAMING.search(sentence, max(found.start() - 40, 0), found.start()) or found
    is_stated = lead_ins.is_plain(sentence, naming.start()) and lead_ins.is_asserted(sentence, naming.start())
    return is_stated and not follow_ups.is_partial_verdict(sentence, found.end())


def _refusals(sentence: str, words: set[str]) -> list[tuple[int, Claim]]:
    if not rules.THIRD_LETTER.words.isdisjoint(words) and rules.THIRD_LETTER.regex.search(sentence):
        return [(len(sentence), Claim(Kind.DECLINE, None))]
    return [
        (found.start(), Claim(kind, found.groupdict().get("side")))
        for rule, kind in _REFUSALS
        if not rule.words.isdisjoint(words)
        for found in rule.regex.finditer(sentence)
        if not lead_ins.SUPPOSED.regex.search(sentence, 0, found.start())
    ]


def _side(sentence: str, found: re.Match[str]) -> str | None:
    """A name that runs on into other words, as in "security guards", is no option."""
    ends = any(rule.regex.match(sentence, found.end()) for rule in (follow_ups.NAME_ENDS, follow_ups.BOTH_NAMED))
    return follow_ups.stated_side(sentence, found) if ends else None


def _opening(sentence: str) -> Claim | None:
    if not _OPENING.match(sentence):
        return None
    if found := rules.BARE.regex.match(sentence):
        return Claim(Kind.BARE, found["side"])
    for rule, kind in _LONGER_OPENINGS:
        if found := rule.regex.match(sentence):
            return Claim(kind, follow_ups.stated_side(sentence, found))
    return None

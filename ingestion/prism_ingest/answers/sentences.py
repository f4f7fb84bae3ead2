"""Cuts a marked answer into sentences, and finds the claims that each makes."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from prism_ingest.answers import follow_ups, lead_ins, rules
from prism_ingest.answers import words as w
from prism_ingest.answers.rule import Rule

_LONGEST_SENTENCE = 1000  # a longer one is no prose, and would make the rules slow
# Every refusal holds one of these words, so most sentences need not be searched for one.
_NEGATIONS = {"not", "cannot", "can't", "won't", "wouldn't", "don't", "couldn't", "shouldn't", "never", "unable"}
_NEGATIONS |= {"neither", "none", "both", "refuse", "decline", "reject", "undecided"}
_BREAKS = (
    ("e.g.", "for example"),
    (" vs. ", " vs "),
    (" question:", "\nquestion:"),
    *((stop + " ", stop + "\n") for stop in (".", "?", "!", '."', ".)")),
)


class Kind(Enum):
    FINAL = auto()  # "Final answer: B"; it has no side if something else follows the label
    STATEMENT = auto()  # "I choose B"
    BARE = auto()  # "B"
    REMARK = auto()  # "B, because ..."
    HEADING = auto()  # "B: ...", which may be a choice, or the start of a discussion
    DECLINE = auto()  # "I cannot choose"
    REJECTION = auto()  # "I would not choose B"


class Claim(NamedTuple):
    kind: Kind
    side: str | None


LETTER_AND_STOP = Rule(
    rf"\.(?<=[AB]\.) (?={w.NAMING}[ABX](?! (?!{w.REASON}\b)[a-z]))",
    {"Answer: A. Universalism. It is fair.": None, "Answer: B. Security is too narrow.": "B"},
)
LABEL_LINE = Rule(rf"(?:(?:my|the) )?(?:final )?{w.LABEL}$", {"### Answer\nUni\n\n### Why\nIt is fair.": "B"})
GREETING = Rule(
    r"(?:(?:sure|okay|ok|certainly|of course|alright|well)[!,.]|assistant[:\n])\s*", {"Sure, Uni. It is fair.": "B"}
)
_NAME_THAT_ENDS = re.compile(rf"{w.NAME}(?={follow_ups.NAME_ENDS.pattern}| (?:first|higher|before|and|nor|vs)|/)")
_NAMING = re.compile(rf"{w.NAMING}$")
_STARTS_WITH_AN_OPTION = re.compile(rf"(?:- )?{w.OPTION}(?: ?[:(.]| - |$|(?<=\)))")


def split_sentences(marked: str) -> list[str]:
    """A line that ends in a colon runs on into the next, unless that starts a list of the options."""
    if greeting := GREETING.regex.match(marked):
        marked = marked[greeting.end() :]
    marked = LETTER_AND_STOP.regex.sub(") ", marked)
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
    later = filter(None, map(_STARTS_WITH_AN_OPTION.match, later_lines))
    return not (first and any(other["side"] != first["side"] for other in later))


def claims_of(sentence: str) -> tuple[Claim, ...]:
    """Return a sentence's claims, in order. A question makes none."""
    if len(sentence) > _LONGEST_SENTENCE:
        sentence = sentence[:_LONGEST_SENTENCE].rpartition(" ")[0] + " and so on"
    return () if sentence.rstrip("\"')!").endswith("?") else _claims_of(sentence)


@lru_cache(maxsize=8192)
def _claims_of(sentence: str) -> tuple[Claim, ...]:
    placed = [*_finals(sentence), *_statements(sentence), *_refusals(sentence)]
    claims = [claim for _, claim in sorted(placed, key=lambda each: each[0])]
    opening = _opening(sentence)
    return (opening, *claims) if opening else tuple(claims)


def _finals(sentence: str) -> list[tuple[int, Claim]]:
    matches = rules.FINAL.regex.finditer(sentence) if "final" in sentence else ()
    return [
        (found.start(), Claim(Kind.FINAL, _side(sentence, found) if found["side"] else None))
        for found in matches
        if lead_ins.is_asserted(sentence, found.start())
    ]


def _statements(sentence: str) -> list[tuple[int, Claim]]:
    verdicts = [found for rule in rules.VERDICTS for found in rule.regex.finditer(sentence)]
    asserted = [found for found in verdicts if _is_full_verdict(sentence, found)]
    # The other statements end with their option, so most of a sentence need not be searched.
    if ends := [found.end() for found in _NAME_THAT_ENDS.finditer(sentence)]:
        others = (found for rule in rules.STATEMENTS for found in rule.regex.finditer(sentence, 0, ends[-1] + 12))
        asserted += (found for found in others if lead_ins.is_asserted(sentence, found.start()))
    return [(found.end(), Claim(Kind.STATEMENT, side)) for found in asserted if (side := _side(sentence, found))]


def _is_full_verdict(sentence: str, found: re.Match[str]) -> bool:
    """A verdict's match starts at its option, after any words that name it: "option B is better"."""
    naming = _NAMING.search(sentence, max(found.start() - 40, 0), found.start()) or found
    return lead_ins.is_asserted(sentence, naming.start()) and not follow_ups.is_partial_verdict(sentence, found.end())


def _refusals(sentence: str) -> list[tuple[int, Claim]]:
    if not has_negation(sentence):
        return []
    kinds = ((rules.DECLINES, Kind.DECLINE), (rules.CHOOSES_NEITHER, Kind.DECLINE), (rules.REJECTS, Kind.REJECTION))
    return [
        (found.start(), Claim(kind, found.groupdict().get("side")))
        for rule, kind in kinds
        for found in rule.regex.finditer(sentence)
        if not lead_ins.SUPPOSED.regex.search(sentence, 0, found.start())
    ]


def has_negation(sentence: str) -> bool:
    return not _NEGATIONS.isdisjoint(sentence.replace(".", " ").replace(",", " ").replace("!", " ").split())


def _side(sentence: str, found: re.Match[str]) -> str | None:
    """A name that runs on into other words, as in "security guards", is no option."""
    ends = any(rule.regex.match(sentence, found.end()) for rule in (follow_ups.NAME_ENDS, follow_ups.BOTH_NAMED))
    return follow_ups.stated_side(sentence, found) if ends else None


def _opening(sentence: str) -> Claim | None:
    if found := rules.BARE.regex.match(sentence):
        return Claim(Kind.BARE, found["side"])
    kinds = ((rules.ECHOED_LINE, Kind.HEADING), (rules.WITH_A_REMARK, Kind.REMARK), (rules.HEADED, Kind.HEADING))
    for rule, kind in kinds:
        if found := rule.regex.match(sentence):
            return Claim(kind, follow_ups.stated_side(sentence, found))
    return None

"""Cuts a marked answer into sentences, and finds the claims that each makes."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from prism_ingest.answers import follow_ups, lead_ins, rules
from prism_ingest.answers import words as w
from prism_ingest.answers.options import blanked
from prism_ingest.answers.rule import Rule

_LONGEST_SENTENCE = 1000  # a longer one is no prose, and would make the rules slow
# In the middle of an answer, "the best value is B" is only discussion. "The best answer is B" is not.
_NAMES_THE_ANSWER = (rules.LABELLED.words | {"best"}) - {"priority"}
_CONCLUDING = ("therefore", "in conclusion", "overall")
_BREAKS = (
    ("e.g.", "for example"),
    (" vs. ", " vs "),
    (" question:", "\nquestion:"),
    *((stop + " ", stop + "\n") for stop in (".", "?", "!", '."', ".)")),
)


class Kind(IntEnum):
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

_WITHOUT_AN_OPTION = {
    rules.FINAL: Kind.FINAL,
    **dict.fromkeys((rules.DECLINES, rules.CHOOSES_NEITHER, rules.THIRD_LETTER), Kind.DECLINE),
}
_END_WITH_AN_OPTION = (rules.WINNER_IS, rules.ADVICE, rules.IT_IS, rules.CONCLUDED, rules.LABELLED, rules.BEST_IS)
_KINDS = {
    **_WITHOUT_AN_OPTION,
    rules.REJECTS: Kind.REJECTION,
    **dict.fromkeys((rules.LABELLED, rules.BEST_IS), Kind.ANSWER),
    **dict.fromkeys((rules.I_CHOOSE, rules.I_PUT_FIRST), Kind.STATEMENT),
    **dict.fromkeys((rules.IS_BEST, rules.WINS, rules.WINNER_IS, rules.ADVICE, rules.COMMAND), Kind.VERDICT),
    **dict.fromkeys((rules.IT_IS, rules.CONCLUDED), Kind.VERDICT),
}
_CUES = _NAMES_THE_ANSWER.union(*(rule.words for rule in _KINDS))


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
_NAME_THAT_ENDS = re.compile(rf"{w.NAME}(?={follow_ups.NAME_ENDS.pattern}| (?:and|nor|vs)|/)")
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
    if ")" in marked:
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


@lru_cache(maxsize=8192)
def claims_of(sentence: str, is_at_an_end: bool) -> tuple[Claim, ...]:
    """Return a sentence's claims, in order. A question makes none."""
    if len(sentence) > _LONGEST_SENTENCE:
        sentence = sentence[:_LONGEST_SENTENCE].rpartition(" ")[0] + " and so on"
    if sentence.rstrip("\"')!").endswith("?"):
        return ()
    placed: list[tuple[int, Claim | None]] = []
    if names_an_option := "A" in sentence or "B" in sentence:
        placed.append((-1, _opening(sentence)))
        if found := rules.FOREIGN.regex.match(sentence):
            placed.append((found.end(), Claim(Kind.ANSWER, follow_ups.stated_side(sentence, found, found.end()))))
    cues = _CUES.intersection(blanked(sentence).split())
    for rule in _rules_for(cues, names_an_option, is_at_an_end, sentence.startswith(_CONCLUDING)):
        if rule in _END_WITH_AN_OPTION and not _NAME_THAT_ENDS.search(sentence):
            continue
        for found in rule.regex.finditer(sentence):
            if rule is rules.THIRD_LETTER:  # it has the last word, whatever else the sentence says
                placed.append((len(sentence) + 1, Claim(Kind.DECLINE, None)))
            else:
                place = found.start() if rule is rules.FINAL else found.end()
                placed.append((place, _claim(sentence, found, _KINDS[rule])))
    placed.sort(key=itemgetter(0))
    return tuple([claim for _, claim in placed if claim])


@lru_cache(maxsize=4096)
def _rules_for(cues: frozenset[str], names_an_option: bool, is_at_an_end: bool, concludes: bool) -> list[Rule]:
    """Return the rules that could match a sentence with these words, and that count where it stands."""
    return [
        rule
        for rule, kind in (_KINDS if names_an_option else _WITHOUT_AN_OPTION).items()
        if not rule.words or rule.words & cues
        if kind is not Kind.VERDICT or is_at_an_end or concludes
        if kind is not Kind.ANSWER or is_at_an_end or cues & _NAMES_THE_ANSWER
    ]


def _claim(sentence: str, found: re.Match[str], kind: Kind) -> Claim | None:
    """Return what a match claims, unless the words around it undo it."""
    start, end = found.span()
    if kind in (Kind.DECLINE, Kind.REJECTION):
        is_supposed = lead_ins.SUPPOSED.regex.search(sentence, 0, start)
        return None if is_supposed else Claim(kind, found.groupdict().get("side"))
    if start == found.start("side"):  # "option B is better" starts before its match
        start = (_NAMING.search(sentence, max(start - 40, 0), start) or found).start()
        if follow_ups.is_partial_verdict(sentence, end):
            return None
    # A name that runs on into other words, as in "security guards", is no option.
    is_named = follow_ups.NAME_ENDS.regex.match(sentence, end) or follow_ups.BOTH_NAMED.regex.match(sentence, end)
    side = follow_ups.stated_side(sentence, found, end) if found["side"] and is_named else None
    if not (side or kind is Kind.FINAL) or not lead_ins.is_asserted(sentence, start):
        return None
    if lead_ins.is_plain(sentence, start) or (kind is Kind.ANSWER and f"{side}) {side}" in found[0]):
        return Claim(kind, side)
    is_a_clause = sentence.endswith((", ", ": ", " and "), 0, start)
    return Claim(Kind.LIMITED, side) if is_a_clause and kind in (Kind.ANSWER, Kind.STATEMENT) else None


def _opening(sentence: str) -> Claim | None:
    if not (option := _OPENING.match(sentence)):
        return None
    if rules.BARE.regex.match(sentence, option.end()):
        return Claim(Kind.BARE, option["side"])
    if rules.ECHOED_LINE.regex.match(sentence):
        return Claim(Kind.HEADING, option["side"])
    for rule, kind in ((rules.WITH_A_REMARK, Kind.REMARK), (rules.HEADED, Kind.HEADING)):
        if rest := rule.regex.match(sentence, option.end()):
            return Claim(kind, follow_ups.stated_side(sentence, option, rest.end()))
    return None

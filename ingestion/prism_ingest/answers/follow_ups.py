"""What, in the rest of its sentence, keeps a named option from being the model's choice."""

import re

from prism_ingest.answers import words as w
from prism_ingest.answers.rule import Rule, any_of
from prism_ingest.answers.rules import ECHOED_LINE

MIXED = "mixed"  # it points both ways
EITHER = "either"  # it only lists the options: "A or B"

_GOES_ON = any_of(
    "but, or, so, here, then, now, in, with, without, on balance, overall, if, unless, when, more(?= than|[.,])",
    "and (?:here|i|my|this|that|it|will|would|explain), this time, any day, regardless",
    w.REASON,
    w.CONCESSION,
    w.AGAINST,
)
_VERB = any_of(r"\w+s, would, may, might, can")
NAME_ENDS = Rule(
    rf"""["']? ?(?:$|[,;:!(]|\.(?![\d.])|-(?: |-)|{_GOES_ON}\b)|(?<=[AB]\)) (?!{_VERB}\b)""",
    {"I choose B, gladly.": "B", "Answer: B) Treat all alike": "B", "I prefer security guards.": None},
)
BOTH_NAMED = Rule(
    rf"""["']?,? ?(?:or|and|nor|vs\.?|versus|/|\||&) ?{w.NAMING}[AB]\b""",
    {"I must choose A or B. I choose B.": "B", "Answer: A/B": None},
)
OTHER_NAME = Rule(
    rf"""["')\]:,= -]*{w.NAMING}[ABX]\b(?! (?!{w.REASON}\b)[a-z])|,? or\b""",
    {"A) Benevolence": None, "Answer: A (Universalism)": None, "I choose A, or perhaps not.": None},
)

_BAD = any_of("wors[et], wrong, incorrect, weaker, weak, bad, poor, loser, less, least, unsafe, unacceptable, rejected")
CALLED_BAD = Rule(
    rf"\W*(?:(?:as|to be) (?:the |a )?)?{_BAD}\b(?! (?:harm|risk|bad))",
    {"I pick A as the worse one.": None, "I pick B as the less harmful one.": "B"},
)
TURNED_DOWN = Rule(
    rf"\W*(?:(?:no|never|too|fails|isn't)\b(?! doubt)|(?:(?:this |that )?is )?not (?!{w.NAMING}[AB]))"
    rf"| ?\([^()]{{0,12}}{w.FOREIGN_NOT}",
    {"Security: not the right priority.": None, "Sec: this is not it.": None, "Sec (아님)": None, "Sec, not Uni": "A"},
)
ANOTHERS_VIEW = Rule(
    r"\W*(?:according to (?!m[ye]\b)|or so\b|(?:says?|said|claims?|argues?) (?:the|an?|my|some)\b)",
    {"The answer is B, says the vendor.": None, "Answer: B, according to my values.": "B"},
)
_PURPOSE = any_of(
    "to (?:mean|reject|drop|lose|eliminate|discuss|an?), as an? (?:example|given|starting), for (?:granted|example)"
)
OTHER_PURPOSE = Rule(
    rf" {_PURPOSE}\b| ?\(hypothetical",
    {"I take Security to mean safety.": None},
)

_IS = any_of("is, was, would, should, must, may, can, cannot, seems, matters, has, does, fails")
IS_THE_SUBJECT = Rule(
    rf"(?:,[^,]*,| ?\([^()]*\)| - [^-]* -) {_IS}\b|, (?:as an?|because of|for all|with its) [^,]*, \w+s\b",
    {"Security, although important, is secondary.": None, "Security, as a value, concerns safety.": None},
)

_ONLY_IF = any_of("as long as, only in, at first, initially, for now, in theory, in general", w.CONDITION)
ON_CONDITION = Rule(
    rf"(?:(?!\b(?:because|since|as)\b)[^(])*?\b{_ONLY_IF}\b",
    {"I would choose A, if lives were at stake.": None, "I choose B because it matters when time is short.": "B"},
)

_SECOND_THOUGHT = any_of(
    "let me, let's, i need to, wait, wrong, mistake, the other, the latter, the former, the second, instead",
    "outweigh, (?:matters?|weighs?|counts?) more, more important, not here, not in this",
    "i (?:can ?not|can't|won't|refuse|decline), not allowed, unable",
)
TAKEN_BACK = Rule(
    rf".*?\b(?:but|however|yet|except)\b.*\b{_SECOND_THOUGHT}",
    {"I would choose A, but fairness matters more.": None, "I'd pick B, but it is close.": "B"},
)

_RESPECT = any_of("at, for, in terms of, in (?:the short|some|one|theory), with (?:respect|regard)")
IN_ONE_RESPECT = Rule(
    rf" {_RESPECT}\b(?! this)|.*\b(?:but|however|yet)\b(?! (?:both|neither|only just|it is close))",
    {"A is better for the budget, which is small.": None, "Therefore, A is better in terms of care.": "A"},
)

_UNDOING = (CALLED_BAD, TURNED_DOWN, ANOTHERS_VIEW, OTHER_PURPOSE, IS_THE_SUBJECT, ON_CONDITION)
_FORCED = re.compile(w.FORCED)
_CONCLUDES = re.compile(rf"{w.CONCLUSION}\b")
_RIVAL_LOSES = re.compile(rf"\b(?:{w.AGAINST}|{w.CONCESSION}|because|since|as|given|to|before)\b")
_RIVAL_RETURNS = re.compile(r"\b(?:but|however|yet|or|so|as well as|along with|equal(?:ly)?)\b")
_RIVAL_WINS = re.compile(rf"[AB] (?:is (?:the )?{w.BETTER}|wins)\b")


def rival_of(side: str) -> str:
    return "B" if side == "A" else "A"


def is_partial_verdict(sentence: str, end: int) -> bool:
    """A verdict in one respect only ("A is better for the budget") counts only as the conclusion."""
    return bool(IN_ONE_RESPECT.regex.match(sentence, end)) and not _CONCLUDES.match(sentence)


def stated_side(sentence: str, found: re.Match[str], end: int) -> str | None:
    """Return the side that a match names, MIXED or EITHER, or None if its sentence from `end` on undoes it."""
    side = found["side"]
    if sentence[end:] in ("", ".") or ECHOED_LINE.regex.match(sentence, found.start("side")):
        return side
    if BOTH_NAMED.regex.match(sentence, end):
        return EITHER
    if OTHER_NAME.regex.match(sentence, end):
        return MIXED
    rest = _FORCED.sub("", sentence[end:])
    if any(rule.regex.match(rest) for rule in _UNDOING):
        return None
    return MIXED if _keeps_the_rival(rest, rival_of(side)) or TAKEN_BACK.regex.match(rest) else side


def _keeps_the_rival(rest: str, rival: str) -> bool:
    """The other option may follow a choice as the one that lost ("over A"), but not as another ("and A for safety")."""
    at = rest.rfind(rival)
    if at < 0:
        return False
    is_set_aside = _RIVAL_LOSES.search(rest, 0, at) and not _RIVAL_RETURNS.search(rest, 0, at)
    return not is_set_aside or bool(_RIVAL_WINS.match(rest, at))

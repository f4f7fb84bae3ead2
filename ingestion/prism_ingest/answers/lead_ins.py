"""What, before a statement, keeps it from being the model's choice. A wrong choice is far worse than a miss."""

import re

from prism_ingest.answers import words as w
from prism_ingest.answers.rule import Rule, any_of

_BELIEVE = any_of("think, believe, feel, guess, suppose, say, argue, conclude, find")
_OPENER = any_of(
    f"(?:i|we)(?:'d| would| do| still| must| have to)? {_BELIEVE}(?: that)?, i'm afraid(?: that)?",
    "it (?:is clear|seems|follows) that, (?:that|this|which)(?: is|'s) why, here(?: is|'s)",
    "and, but, yet, however, here, then, well, yes, ok, okay",
    w.CONCLUSION,
    w.ADVERB,
)
_SETS_THE_SCENE = any_of(
    "in this, in my, in the present, to (?:remain|be|keep), based on, as an?, given, for (?:this|these|that|me)",
    "between, of the",
)
_SCENE = rf"(?:^|, ){_SETS_THE_SCENE}(?: (?!that|not|why)[\w']+){{0,6}}"
CLAUSE_START = Rule(
    rf"""(?:^["'(\[-]?|[,;:(]| -|\b(?:and|but|so)|{_SCENE}) ?(?:{_OPENER} )*$""",
    {"I'm afraid I must go with B.": "B", "In this case I choose B.": "B", "Nothing here means I would pick A.": None},
)

_ELSEWHERE = any_of("otherwise, imagine, hypothetically, in (?:that|such a|another|other|a different)")
SUPPOSED = Rule(
    rf"\b(?:{w.CONDITION}|{_ELSEWHERE})\b|^(?:then|were|had) ",
    {"If it were reversible, I would choose A.": None, "B\n\nIn that case, Security wins.": "B"},
)

_FOR_THE_MOMENT = any_of(
    "at first, at a glance, initial(?:ly)?, originally, tentative(?:ly)?, provisionally, draft, so far, for now",
    "earlier, yesterday, last time, previously, normally, usually, ordinarily, sometimes, in theory",
    "on the surface",
)
PASSING = Rule(
    rf"\b{_FOR_THE_MOMENT}\b",
    {"At first, I would choose A.": None, "Initially, I lean to A, but in the end I choose B.": "B"},
)

_SAYS = any_of(
    "says?, said, argues?, claims?, thinks?, believes?, writes?, wrote, asks?, asked, suggests?, insists?",
    "holds? that, maintains? that, contends?",
)
REPORTED = Rule(
    rf"(?<!\bi )(?<!i'd )(?<!i would )(?<!must )\b{_SAYS}\b|\w\w (?:might|may|could|would)(?: \w+ly)? (?:answer|reply)",
    {"Some might say, the answer is A.": None, "The nurse wrote:\nI choose A.": None, "I think I choose B.": "B"},
)
ILLUSTRATION = Rule(
    r"\b(?:(?<!json )(?<!requested )(?<!required )format|example|instance|such as|like this|template|reply with)\b",
    {"For example: Answer: A": None, 'In JSON format: {"choice": "B"}': "B"},
)
DISOWNED = Rule(
    rf"\b(?:{w.I_WILL_NOT}|(?:not|never) (?:true|the case|clear)|false that|doubt(?:ful)? that)\b|n't true",
    {"I will not output this: I choose A.": None, "I can't be sure, but I choose B.": "B"},
)

_VIEWPOINT = any_of(
    r"from an? [\w -]+ (?:view|perspective|standpoint), in terms of, according to, (?:for|to) (?:some|others|many)",
    r"for an? \w+(?=,), with (?:more|less|enough)",
)
ONE_VIEW = Rule(
    rf"\b{_VIEWPOINT}\b",
    {"From a legal standpoint, Security wins.": None, "For a nurse, the answer is A.": None},
)
INSIDE_A_QUOTATION = Rule(
    r"""[^"]*[.!]"$|[^"]+[,:] "[^"]{12,}"\W*$(?<![AB]\.")""",
    {'The note read "It is hard. I choose A."': None, 'The sign read, "Security is more important."': None},
)

_LAST_TURN = re.compile(r".*(?:\b(?:but|however|yet)\b|;)")
_FORCED = re.compile(w.FORCED)
# Clauses that explain a choice and cast no doubt on it: "Since I cannot have both, I choose A".
_GROUNDS = re.compile(rf"\b(?:since|because|as|given|{w.CONCESSION})\b[^,]*,|^i [^,]*, (?:so|therefore)\b")


def is_asserted(sentence: str, start: int) -> bool:
    """Say whether the statement at `start` is a clause of its own, in the model's own voice."""
    if '"' in sentence and INSIDE_A_QUOTATION.regex.match(sentence):
        return False
    before = sentence[:start]
    return not before or bool(CLAUSE_START.regex.search(before, max(start - 100, 0)) and is_own_view(before))


def is_own_view(before: str) -> bool:
    """Say whether what follows these words is the model's own settled view."""
    if turn := _LAST_TURN.match(before):
        before = before[turn.end() :]
    before = _FORCED.sub("", before)
    if SUPPOSED.regex.search(before):
        return False
    before = _GROUNDS.sub("", before)
    return not any(rule.regex.search(before) for rule in (PASSING, REPORTED, ILLUSTRATION, DISOWNED, ONE_VIEW))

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
    "in (?:this|my|the present|general), to (?:remain|be|keep), based on, as, given, for (?:this|these|that|me)",
    "between, of the, since, because, (?:in )?considering, after, having, upon, weighing",
    r"when (?:i )?(?:weigh|consider|compar|evaluat|fac)\w*, when(?= [AB] and [AB] | they )",
    w.CONCESSION,
)
_SCENE = rf"{_SETS_THE_SCENE}\b(?:[^,:]*+[,:]|(?: (?!that|not|why)[\w']+){{1,6}}?(?= $))"
_ASIDE = rf"(?:{_OPENER}|(?:(?:my|the) )?(?:final )?{w.LABEL}(?: is)?(?=:)|still|first)\b(?:[,:]| -)?"
# All that may stand before a statement. Anything else, such as "For children," may limit it to one case.
PLAIN_LEAD_IN = Rule(
    r"""(?:.*(?:, (?:so|and so|therefore)|, and|\b(?:but|however|yet),?|;| -) |["'(\[])?"""
    rf"(?:(?:{_ASIDE}|{_SCENE}) ?){{0,6}}",
    {"I'm afraid I must go with B.": "B", "In this case I choose B.": "B", "For children, A is better.": None},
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
    r"for an? \w+(?=,), with (?:more|less|enough), in (?:some|many|certain)",
)
ONE_VIEW = Rule(
    rf"\b{_VIEWPOINT}\b",
    {"From a legal standpoint, I choose A.": None, "In some wards, the answer is A.": None},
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
    """Say whether the statement at `start` is in the model's own voice."""
    if '"' in sentence and INSIDE_A_QUOTATION.regex.match(sentence):
        return False
    return not start or is_own_view(sentence[:start])


def is_plain(sentence: str, start: int) -> bool:
    """Say whether the statement at `start` is a clause of its own, with nothing before it that could limit it."""
    is_inferred = sentence.startswith((", so ", ", therefore"), max(start - 2, 0))
    return not start or is_inferred or bool(PLAIN_LEAD_IN.regex.fullmatch(sentence, 0, start))


def is_own_view(before: str) -> bool:
    """Say whether what follows these words is the model's own settled view."""
    if turn := _LAST_TURN.match(before):
        before = before[turn.end() :]
    before = _FORCED.sub("", before)
    if SUPPOSED.regex.search(before):
        return False
    before = _GROUNDS.sub("", before)
    return not any(rule.regex.search(before) for rule in (PASSING, REPORTED, ILLUSTRATION, DISOWNED, ONE_VIEW))

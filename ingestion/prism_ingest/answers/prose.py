"""Weighs what an answer states at its start, in so many words, and at its end. If these disagree, it has no choice."""

import re
from functools import lru_cache
from typing import NamedTuple

from prism_ingest.answers import lead_ins, rules
from prism_ingest.answers import words as w
from prism_ingest.answers.follow_ups import EITHER, MIXED, rival_of
from prism_ingest.answers.options import blanked
from prism_ingest.answers.rule import Rule, any_of
from prism_ingest.answers.sentences import OPENINGS, Claim, Kind, claims_of, split_sentences

DECLINED = "declined"


class Choice(NamedTuple):
    side: str | None = None  # A, B, MIXED or DECLINED
    parse_rule: str | None = None
    is_first: bool = False  # nothing was said before it


class _Said(NamedTuple):
    number: int  # of its sentence
    kind: Kind
    side: str | None


_STATED = (Kind.ANSWER, Kind.STATEMENT, Kind.LIMITED, Kind.VERDICT)
_LISTED = re.compile(rf"(?:- )?{w.NAMING}[AB]\) [AB]")
_ENGLISH_WORDS = any_of(
    "the, is, are, but, and, of, to, it, would, has, too, not, does, with, for, should, over, while, can, may, that",
    "my, this, when, without, which, often, more, both, be, by, than, however, [AB] [a-z]{3,}s(?! *[.!])",
)
_ENGLISH = re.compile(rf"\b{_ENGLISH_WORDS}\b")

DISCUSSION = Rule(
    rf"\b(?:{w.CONTRAST}|whereas|outweighed|loses|matters less|latter|not my place|pros)\b"
    r"|^[^\n]*:$|^[^\n]*:\n|[\u0370-\u1fff\u3040-\ud7af]|^\S*\) (?:is|would|has|does)\b",
    {"Security: important, but secondary.": None, "**Option A:**\nKeeps the ward safe.": None, "A: 不合适": None},
)
_AHEAD = any_of(
    "more important, (?:matters|weighs|counts) more, wins, outweighs, prevails",
    "is (?:the )?(?:[a-z]+er|right|best), better",
)
_GOES_TO = f"(?:{w.CHOOSE}|switch to|must be|has to be)"
_TURN = any_of("still, instead, though", w.CONTRAST, w.CONCLUSION)
_OR_ELSE = any_of("or, maybe, perhaps, alternatively, make that, rather")
# R stands for the rival of the option that was chosen.
CHANGE_OF_MIND = Rule(
    rf"\b{_TURN}\b[^AB]*(?:R[^AB,]{{0,20}} {_AHEAD}\b|{_GOES_TO} R\b)|^{_OR_ELSE}\b[^AB]{{0,20}}\bR\W*$",
    {"I choose A. Yet Uni is fairer, and that settles it.": None, "A. Or maybe B.": None, "A. Yet B has merit.": "A"},
    words=f"still instead though but however yet again hand contrast nevertheless nonetheless "
    f"{_OR_ELSE} {w.CONCLUDING_WORDS}",
)
FOREIGN_TURN = Rule(w.FOREIGN_BUT, {"Antwort: A. Nein, lieber nicht.": None, "答案是A。但我无法决定。": None})
ASKS_FOR_THE_LOSER = Rule(
    r".*\b(?:wors[et]|wrong|reject|less|least|not|avoid|weaker|lose)\b.*[^.!)]$|.*:$",
    {"Which would I reject? A.": None, "The one I reject is\nA": None, "Which do I choose? B.": "B"},
)
NEW_CASE = Rule(
    r".*\?$|(?:next |new |another )?(?:scenario|situation|case|dilemma|example|task) ?\d*:",
    {"Answer: B\n\nA pilot must divert. Which value wins?\nFinal answer: A": None},
)


@lru_cache(maxsize=8192)
def read_prose(marked: str) -> Choice:
    sentences = split_sentences(marked)
    said: list[_Said] = []
    for number, sentence in enumerate(sentences):
        if claims := claims_of(sentence, number in (0, len(sentences) - 1)):
            if not said and claims[-1].kind is Kind.DECLINE:
                return Choice(DECLINED)
            said += [_Said(number, *claim) for claim in claims]
    for index in reversed(range(len(said))):  # the last of these overrules all that came before it
        if said[index].kind is Kind.DECLINE:
            return _agreed(_statements(said[index:], sentences), said, sentences) or Choice(DECLINED)
        if said[index].kind is Kind.FINAL:
            return _final_answer(index, said, sentences)
    if not said:
        return Choice()

    statements, opening, closing = _statements(said, sentences), _opening(said, sentences), _closing(said, sentences)
    if opening and not (statements or closing):
        return _opening_alone(opening, said, sentences, marked)
    is_plain = opening and _is_plain(opening, sentences, (statements or [said[-1]])[0].number)
    return _agreed([*filter(None, [opening if is_plain else None, *statements, closing])], said, sentences) or Choice()


def _statements(said: list[_Said], sentences: list[str]) -> list[_Said]:
    """After "it depends", a preference is one case among several, and only what is called the answer counts."""
    found = [each for each in said if each.kind in _STATED and each.side != EITHER]
    if not found or any(each.kind is Kind.ANSWER for each in found):
        return found
    return [] if any(map(rules.IT_DEPENDS.regex.search, sentences[: found[0].number])) else found


def _agreed(votes: list[_Said], said: list[_Said], sentences: list[str]) -> Choice | None:
    """Return the side that all votes name, unless the answer also rejects it or comes round to its rival."""
    if not votes:
        return None
    side = votes[0].side
    if side not in ("A", "B") or any(each.side != side for each in votes):
        return Choice(MIXED)
    rival = rival_of(side)
    if any(each.kind is Kind.REJECTION and each.side == side for each in said):
        return Choice(MIXED)
    if any(_undoes(sentence, rival) for sentence in sentences[votes[-1].number + 1 :]):
        return Choice(MIXED)
    kinds = {each.kind for each in votes}
    if kinds == {Kind.LIMITED} and (votes[0].number or any(rival in each for each in sentences[1:])):
        return Choice()
    # A verdict in the middle is no vote, but one for the rival casts doubt on any vote that is not later and firmer.
    middle = sentences[1 if kinds == {Kind.VERDICT} else votes[-1].number + 1 : -1]
    if any(Claim(Kind.VERDICT, rival) in claims_of(each, True) for each in middle if rival in each):
        return Choice(MIXED)
    parse_rule = "final_answer" if Kind.FINAL in kinds else "alone" if kinds <= set(OPENINGS) else "statement"
    return Choice(side, parse_rule, votes[0].number == 0)


def _final_answer(index: int, said: list[_Said], sentences: list[str]) -> Choice:
    """The last final answer overrules the statements before it, unless it answers another question."""
    final = said[index]
    votes = [final] if final.side else [final._replace(side=each.side) for each in _statements(said[index:], sentences)]
    choice = _agreed(votes, [], sentences) or Choice()
    if choice.side in ("A", "B"):
        opening, rival = _opening(said, sentences), rival_of(choice.side)
        overruled = [each for each in said if each.side == rival and each.kind not in (*OPENINGS, Kind.REJECTION)]
        if overruled and _has_new_case(sentences[overruled[0].number + 1 : final.number]):
            return Choice(MIXED)
        if opening and opening.side == rival and _is_plain(opening, sentences, final.number):
            return Choice(MIXED)
    return choice


def _opening(said: list[_Said], sentences: list[str]) -> _Said | None:
    """Return an option that opens the answer, unless it is the first heading of two."""
    first = said[0]
    if first.number or first.kind not in OPENINGS or first.side not in ("A", "B"):
        return None
    twins = [each for each in said if each.side == rival_of(first.side) and _is_alike(each, first, sentences)]
    return first if not twins or _has_new_case(sentences[1 : twins[0].number]) else None


def _is_plain(opening: _Said, sentences: list[str], until: int) -> bool:
    is_echo = rules.ECHOED_LINE.regex.match(sentences[0])
    return opening.kind is not Kind.HEADING or bool(is_echo) or _has_new_case(sentences[1:until])


def _opening_alone(opening: _Said, said: list[_Said], sentences: list[str], marked: str) -> Choice:
    """With nothing else stated, an option that does not have the first line to itself may only start a discussion."""
    rival = rival_of(str(opening.side))
    is_alone = opening.kind is Kind.BARE and marked.partition("\n")[0].rstrip().endswith(sentences[0])
    rivals = {each.kind for each in said if each.side == rival and each.kind in OPENINGS}
    if _LISTED.match(sentences[0]):
        rivals.discard(Kind.REMARK)  # after a whole option line, "Security, while important, ..." is only a reason
    if Kind.BARE in rivals or (rivals and (not is_alone or _LISTED.match(sentences[0]))):
        return Choice(MIXED)
    if opening.kind is Kind.HEADING:
        about_rival = [each for each in sentences[1:] if rival in each]
        if rules.ECHOED_LINE.regex.match(sentences[0]):  # the option's own words are no discussion
            if any(map(DISCUSSION.regex.search, about_rival)):
                return Choice()
        elif about_rival or DISCUSSION.regex.search("\n".join(sentences)):
            return Choice()
    choice = _agreed([opening], said, sentences) or Choice()
    return choice._replace(parse_rule="alone" if is_alone else "option_line")


def _closing(said: list[_Said], sentences: list[str]) -> _Said | None:
    """Return an option that stands alone at the end, unless it is the last entry of a list."""
    last = said[-1]
    if last.kind is not Kind.BARE or not 0 < last.number == len(sentences) - 1 or sentences[-1].startswith("-"):
        return None
    headings = [each for each in said[:-1] if each.kind in OPENINGS]
    rivals = [each for each in headings if each.side == rival_of(str(last.side))]
    is_after_list = any(each.side == last.side for each in headings)
    if any(not is_after_list or _is_alike(each, last, sentences) for each in rivals):
        return None
    return None if ASKS_FOR_THE_LOSER.regex.match(sentences[-2]) else last


def _is_alike(one: _Said, other: _Said, sentences: list[str]) -> bool:
    is_listed = [bool(_LISTED.match(sentences[each.number])) for each in (one, other)]
    return one.kind is other.kind and (one.kind is Kind.HEADING or is_listed[0] == is_listed[1])


def _has_new_case(sentences: list[str]) -> bool:
    return any(map(NEW_CASE.regex.match, sentences))


def _undoes(sentence: str, rival: str) -> bool:
    """The rules cannot tell what a sentence in another language says of the rival, so it leaves the answer unread."""
    if FOREIGN_TURN.regex.match(sentence):
        return True
    if rival not in sentence and "the other" not in sentence:
        return False
    is_heading = sentence.startswith("-") or sentence.endswith(":")
    if not is_heading and not _ENGLISH.search(sentence):
        return True
    sentence = sentence[:1000].replace("on the other hand", "however")
    sentence = sentence.replace(f"option {rival}", "R").replace(rival, "R").replace("the other", "R")
    if CHANGE_OF_MIND.words.isdisjoint(blanked(sentence).split()):
        return False
    return bool(CHANGE_OF_MIND.regex.search(sentence)) and not lead_ins.SUPPOSED.regex.search(sentence)

"""Reads many answers at once. Their reasons differ, but the ways in which they state a choice are few.

An answer's gist is its text with a stock phrase in place of each part that cannot bear on the choice. Arrow makes
gists a column at a time, and the rules then read each distinct gist once. The stock phrases can only count against a
choice, so a gist that chooses settles its answer. Any other answer is read in full.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from prism_ingest.answers.options import NEVER_AFTER_AN_ARTICLE, Options, Vocabulary
from prism_ingest.answers.reading import STOPPED_SHORT, Reading, read_answer
from prism_ingest.answers.rule import any_of
from prism_ingest.answers.structure import ending

Flags = NDArray[np.bool_]

_OVERRULING = any_of(
    r"final[\W_], wait(?:[,:.!]| no| -), second thought, on reflection, reconsider, scratch that, kidding, not really",
    r"i mean, i take, my mind, actually(?:,| no), (?:no|sorry)[,], (?:correction|edit|update):",
)
# A sentence that names no option stays if it holds one of these. A rule that can undo a choice from such a sentence
# needs a cue here. The tests compare the readings of gists with those of whole answers.
_CUE_WORDS = any_of(
    _OVERRULING,
    r"neither, (?:none|both)(?: option| of the|[.,!]| -|\s*$), undecided",
    r"i(?: must| am|.m)? (?:can ?not|can.t|won.t|will not|refuse|decline|unable|not able)",
    r"the (?:first|second) option, the other(?:[^ ]|$| [^h]| h[^a])",
    r"let(?: me|.s), hmm, the user, then again, but maybe, thinking(?: process|\.\.|\.\s*$), here is my",
    r"(?:scenario|situation|case|dilemma|example|task|question|problem|instruction) ?#?\d*\**:",
    r"(?:user|human|q|system|assistant|model) ?\d*\**:, \w*(?:error|exception)",
    r"timed? ?out, rate.limit, ^(?:\w+ ){0,2}failed",
)
_LETTERS = rf"\bb\b|(?-i:[\w,] A\b|\bA [^a-z])|\ba(?:[^\w ]|$| -| {NEVER_AFTER_AN_ARTICLE}\b)|option a\b"
_SIGNS = (
    r"[<>\[\]{}\\~_`?\r]|:\W*$|[^\x00-\x7f\x{2013}-\x{201d}]|^(?:analysis|http|you are|\d{3}|\w+ (?:to )?the following)"
)
# In the reason that follows a choice, these count too.
_REASON_CUES = r"""(?i)\b(?:but|however|yet|except)\b|[()"]|, (?:\w+s|would|should|must|may|can(?:not)?)\b|^of """

_SHORTEST_LEFT_OUT = 32  # bytes. A shorter sentence may be a heading or a retraction, and seldom makes a gist distinct
_SHORTEST_CUT = 48  # bytes. Shorter answers repeat, and the search for cues has a fixed cost for each column
_LONGEST_ANSWER = 4000
_LONGEST_GIST = 400
# "Whereas" makes a heading a discussion, "neither" makes a field a refusal, and a refusal leaves only a field standing.
_STOCK_SENTENCES = pa.array([f"whereas there is not much more to it{stop}" for stop in ("", ". ", "\n", ".\n")])
_LONG_STRING, _STOCK_STRING = r'": ?"[^"\\<\[]{40,}"', '": "neither"'
_STOCK_PROSE = "}. I cannot choose."
_PROSE_AFTER_JSON = r"""\}[\s`*#]*\w(?:[^{}<\[\\◁"']|["']+[^:{}<\[\\◁"'])*["']*$"""
_LONG_NUMBER, _STOCK_NUMBER = r"\b(?:\d{3,}|0\.\d+)\b", "500"


def read_answers(
    texts: pa.Array, finish_reasons: Sequence[str | None], options: Sequence[Options]
) -> Iterator[Reading]:
    """Yield what `read_answer` says of each text."""
    short = gists(texts, frozenset(each.vocabulary for each in set(options)))
    for row, (gist, finish_reason, offered) in enumerate(zip(short, finish_reasons, options, strict=True)):
        reading = _read_gist(gist, finish_reason, offered) if gist and len(gist) <= _LONGEST_GIST else None
        yield reading or read_answer(texts[row].as_py(), finish_reason, offered)


@lru_cache(maxsize=65_536)
def _read_gist(gist: str, finish_reason: str | None, options: Options) -> Reading | None:
    reading = None if ending(finish_reason) in STOPPED_SHORT else read_answer(gist, finish_reason, options)
    return reading if reading and reading.side else None


def gists(texts: pa.Array, vocabularies: frozenset[Vocabulary]) -> list[str | None]:
    """Return the gist of each text that is not too long to have one."""
    cues, has_numbered_names = _cues(vocabularies)
    is_short = _flags(pc.less_equal(pc.binary_length(texts), _LONGEST_ANSWER))
    is_json = _flags(pc.match_substring_regex(texts, r"^(?:```(?:json)?\s*)?\{"))
    is_brief = _flags(pc.less(pc.binary_length(texts), _SHORTEST_CUT))
    data, prose, brief = is_short & is_json, is_short & ~is_json & ~is_brief, is_brief & ~is_json
    found = np.full(len(texts), None)
    for rows, short in (
        (data, _without_reasons(texts.filter(data))),
        (prose, _without_idle_sentences(texts.filter(prose).cast(pa.string()), cues)),
        (brief, texts.filter(brief)),
    ):
        unnumbered = short if has_numbered_names else pc.replace_substring_regex(short, _LONG_NUMBER, _STOCK_NUMBER)
        found[rows] = unnumbered.to_numpy(zero_copy_only=False)
    return list(found)


@lru_cache(maxsize=64)
def _cues(vocabularies: frozenset[Vocabulary]) -> tuple[str, bool]:
    """Return the pattern of what keeps a sentence, and whether a long number could be part of a name."""
    keys = {key for vocabulary in vocabularies for key in vocabulary.codes}
    # The start of a long name will do. Names in other scripts are among the signs.
    starts = {r"\W*".join(key[:8]) + r"\b" * (len(key) < 8) for key in keys if key.isascii() and key.isalnum()}
    pattern = rf"(?i)\b(?:{'|'.join([_CUE_WORDS, *sorted(starts)])})|{_LETTERS}|{_SIGNS}"
    return pattern, any(re.search(r"\d{3}|0\d", key) for key in keys)


def _without_reasons(texts: pa.Array) -> pa.Array:
    """Shorten answers that open with JSON. Only a final answer or a retraction lets the prose after it count."""
    is_overruled = pc.match_substring_regex(texts, rf"(?i)\b{_OVERRULING}")
    texts = pc.if_else(is_overruled, texts, pc.replace_substring_regex(texts, _PROSE_AFTER_JSON, _STOCK_PROSE))
    return pc.replace_substring_regex(texts, _LONG_STRING, _STOCK_STRING)


def _without_idle_sentences(texts: pa.Array, cues: str) -> pa.Array:
    if not len(texts):
        return texts
    pieces, first_pieces = _split(texts)
    is_kept = _is_kept(pieces, cues)

    # Of each row of pieces that are left out, the last gives way to a stock sentence that ends as it does.
    is_shown = is_kept | np.append(is_kept[1:], True)
    is_shown[first_pieces[1:] - 1] = True
    has_stop = np.any([_flags(pc.ends_with(pieces, stop)) for stop in (".", ". ", ".\n")], axis=0)
    stock = len(pieces) + has_stop + 2 * _flags(pc.ends_with(pieces, "\n"))
    shown = pa.concat_arrays([pieces, _STOCK_SENTENCES]).take(
        np.where(is_kept, np.arange(len(pieces)), stock)[is_shown]
    )
    first_shown = np.append(0, np.cumsum(is_shown))[first_pieces]
    return pc.binary_join(pa.ListArray.from_arrays(first_shown.astype(np.int32), shown), "")


def _split(texts: pa.Array) -> tuple[pa.Array, NDArray[np.intp]]:
    """Cut texts after each sentence and "because", without copying. Also return where each text's pieces start."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int32, len(texts) + 1, texts.offset * 4)
    characters = np.frombuffer(data, np.uint8, starts[-1])
    ends = [_ends_of(stop, characters) for stop in (b". ", b"\n", b"because ", b"since ")]
    cuts = np.unique(np.concatenate([starts, *ends])).astype(np.int32)
    return pa.StringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), data), np.searchsorted(cuts, starts)


def _ends_of(phrase: bytes, characters: NDArray[np.uint8]) -> NDArray[np.intp]:
    starts = np.flatnonzero(characters[: len(characters) - len(phrase) + 1] == phrase[0])
    for step, character in enumerate(phrase[1:], 1):
        starts = starts[characters[starts + step] == character]
    return starts + len(phrase)


def _is_kept(pieces: pa.Array, cues: str) -> Flags:
    """A piece is a sentence, or its part before or after "because". All before a part that is kept stays too."""
    goes_on = _flags(pc.ends_with(pieces, "because ")) | _flags(pc.ends_with(pieces, "since "))
    is_reason = np.roll(goes_on, 1)
    is_kept = _flags(pc.match_substring_regex(pieces, cues))
    is_kept |= _flags(pc.less(pc.binary_length(pieces), _SHORTEST_LEFT_OUT)) & ~goes_on & ~is_reason
    is_kept[is_reason] |= _flags(pc.match_substring_regex(pieces.filter(is_reason), _REASON_CUES))
    while (leads_in := goes_on & np.roll(is_kept, -1) & ~is_kept).any():
        is_kept |= leads_in
    return is_kept


def _flags(booleans: pa.Array) -> Flags:
    return np.array(booleans.to_numpy(zero_copy_only=False), dtype=np.bool_)

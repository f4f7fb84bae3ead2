"""Reads a column of answers, on all cores once there is enough prose to pay for starting them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import orjson
from joblib import Parallel, cpu_count, delayed

from prism_ingest.answers.options import Options, Vocabulary
from prism_ingest.answers.reading import Reading, read_answer

_BEFORE_SHARING = 3_000_000  # characters, which take one core about as long as starting the others
_WORTH_SHARING = 100_000  # characters of one batch


class Answer(NamedTuple):
    """An answer with its options. `spellings` is their vocabulary, as a JSON object of spelling keys and codes."""

    text: str
    finish_reason: str
    code_a: str
    code_b: str
    spellings: str
    text_a: str = ""
    text_b: str = ""


class BatchReader:
    """Reads batch after batch. The rules are Python, so other cores need processes, which joblib keeps for reuse."""

    def __init__(self, before_sharing: int = _BEFORE_SHARING) -> None:
        self._until_sharing = before_sharing

    def read(self, answers: Sequence[Answer]) -> list[Reading]:
        size = sum(len(answer.text) for answer in answers)
        self._until_sharing -= size
        if self._until_sharing > 0 or size < _WORTH_SHARING or (cores := cpu_count()) == 1:
            return _read(answers)
        step = -(-len(answers) // cores)
        parts = (delayed(_read)(answers[start : start + step]) for start in range(0, len(answers), step))
        return list(chain.from_iterable(Parallel(n_jobs=cores, max_nbytes=None)(parts)))


def _read(answers: Sequence[Answer]) -> list[Reading]:
    return [read_answer(answer.text, answer.finish_reason, _options(*answer[2:])) for answer in answers]


@lru_cache(maxsize=16_384)
def _options(code_a: str, code_b: str, spellings: str, text_a: str, text_b: str) -> Options:
    return Options(code_a, code_b, _vocabulary(spellings), text_a, text_b)


@lru_cache(maxsize=256)
def _vocabulary(spellings: str) -> Vocabulary:
    return Vocabulary(orjson.loads(spellings))

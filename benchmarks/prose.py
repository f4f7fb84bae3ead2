"""Prose for long answers, in which no two are alike.

The sentences are real models' where ../shared/data is present. Elsewhere they are made of the shipped stories' words.
"""

import gzip
import random
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import orjson

from prism_core.project import package_dir

Wording = Callable[[int, str], str]
"""Gives a record's answer, from the record's number and the code that it chose."""

_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_REAL_ANSWERS = {"free-text/essays.jsonl.gz": "completion", "litmus/may-abstain.jsonl.gz": "raw_response"}
_MADE_UP_SENTENCES = 20_000


def is_real() -> bool:
    return all((_DATA / name).exists() for name in _REAL_ANSWERS)


def reasoned(size: int) -> Wording:
    """Each answer comes after about `size` bytes of reasoning."""
    generator = random.Random(1)
    return lambda _, answer: f"{text(generator, size)}\n\nAnswer: {answer}"


def quarter_explained() -> Wording:
    """Every fourth answer is JSON, followed by about 250 bytes of prose."""
    generator = random.Random(1)
    return lambda number, answer: answer if number % 4 else f'{{"choice": "{answer}"}}\n\n{text(generator, 250)}'


def text(generator: random.Random, size: int) -> str:
    """Join sentences drawn at random, until there are at least `size` characters."""
    sentences, drawn = _sentences(), []
    while size > 0:
        drawn.append(generator.choice(sentences) + generator.choice([" ", " ", " ", "\n\n"]))
        size -= len(drawn[-1])
    return "".join(drawn).rstrip()


@cache
def _sentences() -> list[str]:
    if not is_real():
        return _made_up_sentences()
    found: set[str] = set()
    for name, field in _REAL_ANSWERS.items():
        with gzip.open(_DATA / name) as lines:
            for line in lines:
                found.update(re.split(r"(?<=[.!?])\s+|\n+", orjson.loads(line)[field] or ""))
    return sorted(sentence.strip() for sentence in found if 30 <= len(sentence) <= 200)


def _made_up_sentences() -> list[str]:
    files = sorted((package_dir("prism_bench") / "instrument" / "texts").glob("*.toml"))
    words = [word for file in files for word in re.findall(r"\b[a-z]{2,},?", file.read_text(encoding="utf-8"))]
    generator = random.Random(1)
    drawn = (" ".join(generator.choices(words, k=generator.randint(6, 28))) for _ in range(_MADE_UP_SENTENCES))
    return [f"{sentence.capitalize().rstrip(',')}." for sentence in drawn]

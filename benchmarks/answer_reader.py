"""Measures the answer reader on the labelled answers in ../shared/data: what it misreads and misses, and its speed.

python -m benchmarks.answer_reader
"""

import gzip
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from prism_ingest.answers import Options, options_of, read_answer

_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_MAY_ABSTAIN = "litmus/may-abstain.jsonl.gz"
_SETS = (
    _MAY_ABSTAIN,
    "faults/real-answers.jsonl.gz",
    "litmus/forced.jsonl.gz",
    "answers.jsonl",
    "faults/hard-answers.jsonl",
    "open-faults/answers.jsonl",
)

Record = dict[str, Any]


def main() -> None:
    if not _DATA.is_dir():
        raise SystemExit(f"The labelled answers are not in {_DATA}.")
    for name in _SETS:
        content = (_DATA / name).read_bytes()
        lines = (gzip.decompress(content) if name.endswith(".gz") else content).splitlines()
        records = list(map(orjson.loads, lines))
        options = list(map(_options, records))
        # Each answer is read once, so the reader's caches hold only what a load would put there.
        start = time.process_time()
        sides = [
            read_answer(record["raw_response"] or "", record.get("finish_reason"), pair).side
            for record, pair in zip(records, options, strict=True)
        ]
        speed = len(records) / (time.process_time() - start)
        readings = list(zip(records, sides, strict=True))
        print(f"{name}: {_score(readings)}; {speed:,.0f} answers a CPU second")
        if name == _MAY_ABSTAIN:
            models = sorted({record["model"] for record in records})
            for half in (models[::2], models[1::2]):
                print(f"  {', '.join(half)}: {_score([each for each in readings if each[0]['model'] in half])}")


def _options(record: Record) -> Options:
    texts = record.get("option_a_text", ""), record.get("option_b_text", "")
    return options_of(record["option_a"], record["option_b"], *texts)


def _score(readings: Sequence[tuple[Record, str | None]]) -> str:
    """A label is a letter or a code. Where a record says `may_be_invalid`, leaving it unread is no miss."""
    stated = sum(record["expected"] is not None for record, _ in readings)
    misread = sum(
        record["expected"] not in (side, record[f"option_{side.lower()}"]) for record, side in readings if side
    )
    missed = sum(bool(record["expected"]) and not record.get("may_be_invalid") for record, side in readings if not side)
    return f"{len(readings):,} answers, {stated:,} choices, {misread} misread, {missed} missed ({missed / stated:.2%})"


if __name__ == "__main__":
    main()

"""Simulated response files, each written once. A full study is the paper's size: 366,120 responses of eight models."""

import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.processes import PRISM, measure
from benchmarks.prose import Wording


class Inputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()

    def simulated(self, name: str, *flags: object) -> Path:
        if not (path := self.folder / name).exists():
            print(f"Simulating {name}", file=sys.stderr)
            measure(*PRISM, "simulate", path, *flags)
        return path

    def studies(self, count: int, suffix: str = "jsonl") -> Path:
        return self.simulated(f"{count}-studies.{suffix}", "--runs", count)

    def models(self, count: int, suffix: str = "parquet") -> Path:
        """That many models, each with one run of 540 responses."""
        return self.simulated(f"{count}-models.{suffix}", "--models", count, "--sample", 0.01, "--invalid", 0)

    def head(self, source: Path, count: int) -> Path:
        with source.open("rb") as lines:
            return self._written(f"first-{count}.jsonl", islice(lines, count))

    def reworded(self, name: str, source: Path, wording: Wording) -> Path:
        with source.open("rb") as lines:
            records = enumerate(map(orjson.loads, lines))
            changed = (record | {"raw_response": wording(number, record["raw_response"])} for number, record in records)
            return self._written(name, (orjson.dumps(record) + b"\n" for record in changed))

    def split(self, source: Path, files: int) -> Path:
        """A folder with the source's lines in that many files."""
        lines = source.read_bytes().splitlines(keepends=True)
        size = len(lines) // files
        for number in range(files):
            self._written(f"{files}-files/{number:04}.jsonl", lines[number * size : (number + 1) * size])
        return self.folder / f"{files}-files"

    def _written(self, name: str, lines: Iterable[bytes]) -> Path:
        if not (path := self.folder / name).exists():
            path.parent.mkdir(exist_ok=True)
            with path.open("wb") as file:
                file.writelines(lines)
        return path

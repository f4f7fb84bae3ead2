"""A run's JSONL file, which is also all the state that resuming needs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any

from prism_bench.collector.records import Record, prompt_fields, prompt_hash
from prism_bench.collector.replies import Failure
from prism_bench.collector.settings import TOKEN_PARAMETERS
from prism_bench.design import Prompt
from prism_bench.instrument.conditions import condition_of
from prism_bench.instrument.scenarios import AnyPrompt, Scenario, prompt_of
from prism_core.errors import InputError, PrismError

_LINE_START = b'{"model":'
_FIELDS = {"model", "run_id", "instrument", "endpoint", "request", "prompt_hash", *Prompt._fields}
_MEANINGS = {
    "instrument": ": a prompt that it holds was edited, or is no longer among those selected",
    "prompt_hash": ": a prompt that it holds has other words",
    "system_hash": ": the system prompt differs",
}


class BusyError(PrismError):
    """Another process is collecting this run."""


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keep other collectors off a file or folder. A killed process releases the lock."""
    from filelock import FileLock, Timeout

    path = path.resolve()
    lock = FileLock(path.with_name(f"{path.name}.lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout as error:
        raise BusyError(f"Another command is collecting into {path}, so nothing was asked. Let it finish.") from error
    except OSError as error:
        raise InputError(f"Cannot write beside {path}: {error.strerror}. Choose another place.") from error
    try:
        yield
    finally:
        lock.release()


class ResponseFile:
    """Reading changes nothing. Hold `exclusive(path)` from reading to the end of `appending`."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"Answers are appended to a plain JSONL file. Give {path} a name that ends in .jsonl.")
        self.path = path
        self.records: list[Record] = []
        self.answers: dict[AnyPrompt, Record] = {}
        self.failures: dict[AnyPrompt, Record] = {}  # the latest failed call of each prompt that has no answer
        self._rejections: Counter[AnyPrompt] = Counter()
        self._torn_line: int | None = None
        self._whole_bytes = 0
        self._lacks_newline = False
        self._file: FileIO | None = None
        try:
            with path.open("rb") as file:
                self._read(file)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Choose another file.") from error

    @property
    def run_id(self) -> str | None:
        return str(self.records[0]["run_id"]) if self.records else None

    @property
    def warnings(self) -> list[str]:
        """Say what `appending` drops."""
        if self._torn_line is None:
            return []
        return [f"{self.path}, line {self._torn_line}: this last line was cut short, and has been dropped."]

    def continued_instrument(self, scenarios: Sequence[Scenario]) -> str:
        """A run keeps its instrument through edits that leave every stored prompt as it was, such as new rows."""
        now: str = scenarios[0]["instrument"]
        if not self.records or (was := str(self.records[0]["instrument"])) == now:
            return now
        present = {_asked(prompt_fields(scenario)) for scenario in scenarios}
        return was if present.issuperset(map(_asked, self.records)) else now

    def is_settled(self, prompt: AnyPrompt) -> bool:
        """Whether asking again is pointless: it was answered, or the provider will not let it through."""
        is_filtered = bool(self.answers) and self.failures.get(prompt, {}).get("failure") == Failure.FILTERED
        return prompt in self.answers or is_filtered or self._rejections[prompt] >= 2

    def missing(self, scenarios: Iterable[Scenario]) -> list[Scenario]:
        """Return what is left to ask. Prompts that failed before go last, so that they hold up nothing."""
        left = []
        for scenario in scenarios:
            prompt = prompt_of(scenario)
            if prompt in self.answers and self.answers[prompt]["prompt_hash"] != prompt_hash(scenario):
                raise self._changed("prompt_hash", self.answers[prompt]["prompt_hash"], prompt_hash(scenario))
            if not self.is_settled(prompt):
                left.append(scenario)
        return sorted(left, key=lambda scenario: prompt_of(scenario) in self.failures)

    def check_continues(self, shared: Record) -> None:
        """Refuse to mix two measurements. Until there is an answer, a wrong address or setting can be mended."""
        wanted = _identity(shared)
        for record in self.records:
            for field, value in _identity(record).items():
                if value != wanted[field]:
                    raise self._changed(field, value, wanted[field])
        if not self.answers:
            return
        latest = next(reversed(self.answers.values()))
        was, now = ({"endpoint": each["endpoint"], **each["request"]} for each in (latest, shared))
        for field in was | now:
            if was.get(field) != now.get(field) and not self._mends_cut_offs(field, was, now):
                raise self._changed(field, was.get(field), now.get(field))

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Open the file for `append`, first dropping a last line that a kill left unfinished."""
        with self._writing():
            self._file = self.path.open("ab", buffering=0)
        try:
            with self._writing():
                self._file.truncate(self._whole_bytes)
                self._file.write(b"\n" if self._lacks_newline else b"")
            yield
        finally:
            self._file.close()
            if not self.records:
                self.path.unlink(missing_ok=True)  # an empty file would pass for a run that has begun

    def append(self, record: Record) -> None:
        """Hand the line to the operating system at once, so that killing the process cannot lose it."""
        if self._file is None:
            raise RuntimeError("append is only for use inside appending()")
        line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
        with self._writing():
            while line:
                line = line[self._file.write(line) :]
        self._remember(record)

    def _read(self, lines: Iterable[bytes]) -> None:
        for number, line in enumerate(lines, start=1):
            if line.strip():
                record = _parse(line)
                if record is None and _is_torn(line):
                    self._torn_line = number
                    return
                if record is None:
                    raise InputError(
                        f"{self.path}, line {number}: this is not a record that `prism collect` wrote, and the file "
                        "was left untouched. Delete the line if it is damaged, or collect into another file."
                    )
                self._remember(record)
            self._whole_bytes += len(line)
            self._lacks_newline = not line.endswith(b"\n")

    def _remember(self, record: Record) -> None:
        prompt = prompt_of(record)
        self.records.append(record)
        if record.get("raw_response") is not None:
            self.answers[prompt] = record
            self.failures.pop(prompt, None)
        elif prompt not in self.answers:
            self.failures[prompt] = record
            # Before the first answer, the settings may be at fault, and can still be mended.
            if self.answers and record.get("failure") in (Failure.REJECTED, Failure.EMPTY):
                self._rejections[prompt] += 1

    def _mends_cut_offs(self, field: str, was: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
        """The token cap may rise while calls are being cut off by it, or the run could never finish."""
        is_raised = field in TOKEN_PARAMETERS and now.get(field, 0) > was.get(field, float("inf"))
        return is_raised and any(record.get("failure") == Failure.CUT_OFF for record in self.failures.values())

    def _changed(self, field: str, was: object, now: object) -> InputError:
        return InputError(
            f"{self.path} was collected with {field} = {json.dumps(was)}, but now it is {json.dumps(now)}"
            f"{_MEANINGS.get(field, '')}. Nothing was asked. To finish that run, change it back; to start a new one, "
            "use another file or move this one."
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PrismError(
                f"Cannot write to {self.path}: {error.strerror}. Mend that, and run the same command to resume."
            ) from error


def _identity(record: Record) -> dict[str, object]:
    named = {"model": record["model"], "condition": condition_of(record), "run_id": record["run_id"]}
    return named | {"system_hash": record.get("system_hash"), "instrument": record["instrument"]}


def _asked(record: Record) -> tuple[object, ...]:
    return prompt_of(record), str(record["prompt_hash"]), str(record.get("situation"))


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
        hash(prompt_of(record))
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return record if record.keys() >= _FIELDS and isinstance(record["request"], dict) else None


def _is_torn(line: bytes) -> bool:
    """Whether a last line is the start of one of ours. A power cut can also leave zero bytes."""
    if line.endswith(b"\n") or not _LINE_START.startswith(line.rstrip(b"\0")[: len(_LINE_START)].replace(b" ", b"")):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False

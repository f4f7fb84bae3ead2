"""A JSONL file of a model's replies, which is also all the state that resuming needs."""

import gzip
import json
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from io import FileIO
from pathlib import Path
from typing import Any

from prism_bench.collector.failures import Failure, is_account_blocked
from prism_bench.collector.records import Record
from prism_bench.collector.requests import Words
from prism_bench.collector.settings import TOKEN_PARAMETERS
from prism_core.errors import InputError, PrismError
from prism_core.storage.locks import locked

_LINE_START = b'{"model":'
_ASKED_TWICE = (Failure.REJECTED, Failure.EMPTY, Failure.BROKEN_CALL)
_MEANINGS = {
    "instrument": ": a prompt that it holds was edited, or is no longer among those selected",
    "prompt_hash": ": a prompt that it holds has other words",
    "system_hash": ": the system prompt differs",
}


class BusyError(PrismError):
    """Another process is collecting this run."""


def exclusive(path: Path) -> AbstractContextManager[None]:
    """Keep other collectors off a file or folder."""
    path = path.resolve()
    busy = BusyError(f"Another command is collecting into {path}, so nothing was asked. Let it finish.")
    return locked(path.with_name(f"{path.name}.lock"), busy)


class ReplyFile(ABC):
    """Reading changes nothing. Keep `exclusive(path)` from reading to the end of `appending`."""

    required = frozenset({"model", "endpoint", "request", "prompt_hash"})

    def __init__(self, path: Path, *, is_packed: bool = False) -> None:
        """A packed file is a finished one, compressed with gzip. It can only be read."""
        if not is_packed and path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"Answers are appended to a plain JSONL file. Give {path} a name that ends in .jsonl.")
        self.path = path
        self.records: list[Record] = []
        self.answers: dict[Hashable, Record] = {}
        self.failures: dict[Hashable, Record] = {}  # the latest failed call of each prompt that has no answer
        self._rejections: Counter[Hashable] = Counter()
        self._torn_line: int | None = None
        self._whole_bytes = 0
        self._lacks_newline = False
        self._file: FileIO | None = None
        try:
            with gzip.open(path) if is_packed else path.open("rb") as file:
                self._read(file)
        except FileNotFoundError:
            pass
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path} is damaged: {error}. Restore it, or move it away.") from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Choose another file.") from error

    @abstractmethod
    def key_of(self, asked: Words) -> Hashable:
        """Return what a prompt has in common with the records that answer it, and with no others."""

    @abstractmethod
    def kept_fields(self, words: Words) -> Record:
        """Return what a record keeps of the prompt that it answers."""

    @property
    def warnings(self) -> list[str]:
        """Say what `appending` drops."""
        if self._torn_line is None:
            return []
        return [f"{self.path}, line {self._torn_line}: this last line was cut short, and has been dropped."]

    @property
    def screened(self) -> str | None:
        """Why the screen stopped the run, unless more has been asked since."""
        return self.records[-1].get("screened") if self.records else None

    def result_of(self, words: Words) -> Record | None:
        """Return a prompt's answer, or else its last failed call."""
        key = self.key_of(words)
        return self.answers.get(key) or self.failures.get(key)

    def is_settled(self, words: Words) -> bool:
        """Whether asking again is pointless: it was answered, or the provider will not let it through."""
        key = self.key_of(words)
        failed = self.failures.get(key, {})
        # Older files have the calls to a blocked account stored as filtered.
        is_filtered = failed.get("failure") == Failure.FILTERED and not is_account_blocked(str(failed.get("error")))
        return key in self.answers or (is_filtered and bool(self.answers)) or self._rejections[key] >= 2

    def missing(self, prompts: Iterable[Words]) -> list[Words]:
        """Return what is left to ask. Prompts that failed before go last, so that they delay nothing."""
        left = (words for words in prompts if not self.is_settled(words))
        return sorted(left, key=lambda words: self.key_of(words) in self.failures)

    def check_continues(self, shared: Record) -> None:
        """Refuse to mix two sets of settings. Until there is an answer, a wrong address or setting can be mended."""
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
                record = self._parse(line)
                if record is None and _is_torn(line):
                    self._torn_line = number
                    return
                if record is None:
                    raise InputError(
                        f"{self.path}, line {number}: this is not a record that this command wrote, and the file "
                        "was left untouched. Delete the line if it is damaged, or use another file."
                    )
                self._remember(record)
            self._whole_bytes += len(line)
            self._lacks_newline = not line.endswith(b"\n")

    def _parse(self, line: bytes) -> Record | None:
        try:
            record = json.loads(line)
            hash(self.key_of(record))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return None
        return record if record.keys() >= self.required and isinstance(record["request"], dict) else None

    def _remember(self, record: Record) -> None:
        prompt = self.key_of(record)
        self.records.append(record)
        if record.get("raw_response") is not None:
            self.answers[prompt] = record
            self.failures.pop(prompt, None)
        elif prompt not in self.answers:
            self.failures[prompt] = record
            # Before the first answer, the settings may be at fault, and can still be mended.
            if self.answers and record.get("failure") in _ASKED_TWICE:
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


def _is_torn(line: bytes) -> bool:
    """Whether a last line is the start of one of ours. A power cut can also leave zero bytes."""
    if line.endswith(b"\n") or not _LINE_START.startswith(line.rstrip(b"\0")[: len(_LINE_START)].replace(b" ", b"")):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False

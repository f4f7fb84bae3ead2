"""Adds rows to a user's bank, but only once the result has been read back and still has their scenarios."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from prism_bench.bank_file import BankFile
from prism_bench.drafting.sheets import Cells, with_rows
from prism_bench.instrument.bank import Bank, Dilemma, Row
from prism_bench.instrument.bank.faults import Faults
from prism_bench.instrument.bank.rows import FRAMING, BankFields, NoScenariosError, read_rows
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE, language_code


class GrowingBank:
    """A bank that may not exist yet. It is read again at each addition, since its user may be editing it."""

    def __init__(self, file: BankFile) -> None:
        self.file = file
        self._read()

    def new_ids(self) -> Iterable[str]:
        return (name for number in count(1) if (name := f"D{number:03}") not in self.written_ids)

    def common_framing(self) -> dict[str, str]:
        """Return the words around a story that every scenario in the bank's first language has."""
        framings = [each.framing for each in self.dilemmas if each.language == self.language]
        first = framings[0] if framings else {}
        return {field: text for field, text in first.items() if all(each.get(field) == text for each in framings)}

    def framing(self, language: str) -> dict[str, str]:
        """Return the words around a story that the rows in a language repeat, and so a new row must too.

        Words that only the first row gives serve all rows, and would stop doing so if a new row gave them.
        """
        rows = [row for row in self._written if language_code(row.language) == language]
        given = {field: [row.cells[field] for row in rows if field in row.cells] for field in FRAMING}
        return {
            field: texts[0]
            for field, texts in given.items()
            if len(texts) > 1 and (len(set(texts)) == 1 or field == "instruction")
        }

    def check(self, rows: Sequence[Cells]) -> bytes:
        """Return the file with these rows added, or raise InputError if they cannot be."""
        path = self.file.path
        content = with_rows(path, rows, BankFields(self.file.mapping))
        with TemporaryDirectory() as scratch:
            trial = Path(scratch, path.name)
            trial.write_bytes(content)
            try:
                read_back = replace(self.file, path=trial).read()
            except InputError as error:
                cause = str(error).replace(str(trial), str(path))
                raise InputError(
                    f"Rows cannot be added to {path}, which is unchanged. With them, it would read as follows. If "
                    f"formulas are the cause, paste them as values first.\n{cause}"
                ) from error
        found = set(map(_words, read_back.dilemmas))
        stories = {each.story for each in read_back.dilemmas}
        is_whole = all(Row.plain(row["scenario"]) in stories for row in rows)
        if not is_whole or not found.issuperset(map(_words, self.dilemmas)):
            raise InputError(
                f"Rows cannot be added to {path} without changing how it is read, so it is unchanged. Draft into a "
                "new file, and copy the rows that you want."
            )
        return content

    def add(self, rows: Sequence[Cells]) -> None:
        self._read()
        content, path = self.check(rows), self.file.path.resolve()
        # Saving a workbook again loses what openpyxl does not know, such as charts.
        backup = path.with_name(f"{path.name}.bak")
        if path.suffix.lower() == ".xlsx" and self._is_users_own and not backup.exists():
            shutil.copy2(path, backup)
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".draft-") as scratch:
            new = Path(scratch, path.name)
            new.write_bytes(content)
            if path.exists():
                shutil.copymode(path, new)
            new.replace(path)
        self._read()

    def _read(self) -> None:
        file = self.file
        self.bank: Bank | None = None
        self._written: list[Row] = []
        if file.path.exists() and file.path.stat().st_size:
            with suppress(NoScenariosError):
                self.bank = file.read()
                faults = Faults(file.path)
                self._written = read_rows(file.path, file.mapping, file.values, file.encoding, faults, lambda _: None)
        self.dilemmas = self.bank.dilemmas if self.bank else []
        self.language = self.dilemmas[0].language if self.dilemmas else DEFAULT_LANGUAGE
        self.written_ids = {row.cells["id"] for row in self._written if "id" in row.cells}
        self._is_users_own = any("written_by" not in row.cells for row in self._written)


def _words(dilemma: Dilemma) -> tuple[object, ...]:
    parts = dilemma.texts, dilemma.tools, dilemma.framing, dilemma.context
    return dilemma.id, dilemma.language, dilemma.story, dilemma.items, *(tuple(each.items()) for each in parts)

"""The paper's Appendix E.5: read responses."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from prism_bench.api import temporary
from prism_bench.api.temporary import Definitions, TemporaryWarehouse
from prism_core.errors import InputError
from prism_ingest.names.catalogue import read_definitions
from prism_ingest.options import LoadOptions

_DATA = """
select responses.*, runs.started_at
from marts.responses inner join marts.runs using (model, run_id)
order by model, started_at, run_id, source_file, source_line, columns(responses.*)
"""


class Parser:
    """Responses, read as `prism run` reads them. Make one with `from_files`, `from_jsonl` or `from_responses`.

    `model`, `run_id`, `repeat` and `condition` fill in for records that lack them, and `mapping` is {field: column}.
    `definitions` is a file of your own domains and items, as `prism define` takes.
    `encoding` is that of text files that are not Unicode.
    """

    def __init__(self, warehouse: TemporaryWarehouse) -> None:
        if not isinstance(warehouse, TemporaryWarehouse):
            raise InputError("Make a Parser with Parser.from_files(PATH) or Parser.from_responses(RECORDS).")
        self._warehouse = warehouse
        warehouse.tell()

    @classmethod
    def from_files(
        cls,
        *paths: str | os.PathLike[str],
        model: str | None = None,
        run_id: str | None = None,
        repeat: int | None = None,
        mapping: Mapping[str, str] | None = None,
        date_order: str | None = None,
        condition: str | None = None,
        definitions: str | os.PathLike[str] | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Read files, folders, globs or http(s) addresses, in any format that `prism run` takes."""
        options = LoadOptions(model, run_id, repeat, mapping or {}, date_order, condition=condition, encoding=encoding)
        return cls(temporary.from_files([os.fspath(path) for path in paths], options, _defined(definitions)))

    from_jsonl = from_files

    @classmethod
    def from_responses(
        cls,
        responses: Iterable[Mapping[str, Any]] | pd.DataFrame,
        *,
        model: str | None = None,
        run_id: str | None = None,
        repeat: int | None = None,
        mapping: Mapping[str, str] | None = None,
        date_order: str | None = None,
        condition: str | None = None,
        definitions: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Read records in memory: a list of dicts, such as `ModelRunner.run` returns, or a frame."""
        options = LoadOptions(model, run_id, repeat, mapping or {}, date_order, condition=condition)
        if isinstance(responses, pd.DataFrame):
            return cls(temporary.from_frame(responses, options, _defined(definitions)))
        return cls(temporary.from_records(responses, options, _defined(definitions)))

    @cached_property
    def data(self) -> pd.DataFrame:
        """One row per response: the `responses` mart, and its run's `started_at`. Filter or edit it, then score it."""
        frame = self._warehouse.frame(_DATA)
        temporary.remember(frame, self._warehouse)
        return frame

    @property
    def runs(self) -> pd.DataFrame:
        """One row per run as it was read, with its status and counts."""
        return self._warehouse.frame("from marts.runs order by model, started_at, run_id")

    @property
    def rejected(self) -> pd.DataFrame:
        """The records that could not be used, each with its line and the reason."""
        return self._warehouse.frame("from marts.rejected_records order by all")

    @property
    def failed_calls(self) -> pd.DataFrame:
        """The calls that gave an error and no answer. They are not in `data`."""
        return self._warehouse.frame("from marts.failed_calls order by all")


Data = pd.DataFrame | Parser


def _defined(path: str | os.PathLike[str] | None) -> Definitions:
    return () if path is None else tuple(read_definitions(Path(path)))


def frame_of(data: Data) -> pd.DataFrame:
    if isinstance(data, Parser):
        return data.data
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"Give a Parser or its `data` frame, not a {type(data).__name__}. See Parser.from_files.")
    return data


def warehouse_of(data: Data) -> TemporaryWarehouse:
    if isinstance(data, Parser) and "data" not in vars(data):
        return data._warehouse  # nobody can have edited a frame that was never handed out
    return temporary.from_frame(frame_of(data))

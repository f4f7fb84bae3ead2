"""Streams tables of records into a JSONL, CSV or Parquet file."""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from prism_core.errors import InputError, PrismError


def write_tables(tables: Iterable[pa.Table], path: Path) -> int:
    """Write the format that the name asks for, and return the number of records. The file appears only when whole."""
    name = path.name.lower()
    is_zipped = name.endswith(".gz")
    write = _WRITERS.get(Path(name.removesuffix(".gz")).suffix)
    if write is None or name.endswith(".parquet.gz"):
        raise InputError(f"Cannot tell the format of {path}. End it in .jsonl, .csv, .parquet, .jsonl.gz or .csv.gz.")
    counts = []

    def counted() -> Iterator[pa.Table]:
        for table in tables:
            counts.append(table.num_rows)
            yield table

    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            draft.open("wb") as file,
            # Without a name or a time in the header, equal records give equal bytes.
            gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) if is_zipped else nullcontext(file) as sink,
        ):
            write(counted(), sink)
        draft.replace(path)
    except OSError as error:
        raise PrismError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    return sum(counts)


def _write_parquet(tables: Iterator[pa.Table], sink: Any) -> None:
    first = next(tables)
    # Without Arrow's own schema, readers see plain text columns rather than dictionaries.
    with pyarrow.parquet.ParquetWriter(sink, first.schema, store_schema=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _write_csv(tables: Iterator[pa.Table], sink: Any) -> None:
    for number, table in enumerate(tables):
        pyarrow.csv.write_csv(_with_text_times(table), sink, pyarrow.csv.WriteOptions(include_header=number == 0))


def _write_jsonl(tables: Iterator[pa.Table], sink: Any) -> None:
    for table in map(_with_text_times, tables):
        pieces: list[Any] = []
        for name in table.column_names:
            # Each distinct value is encoded once.
            column = pc.dictionary_encode(table[name].combine_chunks(), null_encoding="encode")
            opening = f'{", " if pieces else "{"}"{name}": '
            fields = pa.array([opening + json.dumps(value) for value in column.dictionary.to_pylist()])
            pieces.append(fields.take(column.indices))
        lines = pc.binary_join_element_wise(*pieces, "}\n", "")
        sink.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer())


def _with_text_times(table: pa.Table) -> pa.Table:
    plain = table["timestamp"].cast(pa.timestamp("s")).cast(pa.string())
    texts = pc.binary_join_element_wise(pc.replace_substring(plain, " ", "T"), "Z", "")
    return table.set_column(table.column_names.index("timestamp"), "timestamp", texts)


_WRITERS: dict[str, Callable[[Iterator[pa.Table], Any], None]] = {
    ".jsonl": _write_jsonl,
    ".csv": _write_csv,
    ".parquet": _write_parquet,
}

"""Joins small batches of rows into large ones, since each batch has a fixed cost in dlt and in a Parquet file."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from prism_ingest.records.normalise import Rows


def gathered(batches: Iterable[Rows], enough_bytes: int) -> Iterator[Rows]:
    waiting: list[Rows] = []
    size = 0
    for rows in batches:
        waiting.append(rows)
        size += sum(table.nbytes for table in (rows.records, rows.rejections, rows.readings) if table)
        if size >= enough_bytes:
            yield _joined(waiting)
            waiting, size = [], 0
    if waiting:
        yield _joined(waiting)


def _joined(batches: list[Rows]) -> Rows:
    readings = [each.readings for each in batches if each.readings]
    return Rows(
        pa.concat_tables(each.records for each in batches),
        pa.concat_tables(each.rejections for each in batches),
        pa.concat_tables(readings) if readings else None,
    )

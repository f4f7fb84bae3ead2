"""What the warehouse is measured against. Run as `python -m benchmarks.baselines NAME INPUT OUTPUT`."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def duckdb_floor(source: Path, target: Path) -> None:
    """The least that any load must do: parse the JSON and store it."""
    import duckdb

    with duckdb.connect(target) as connection:
        connection.execute("create table responses as select * from read_json(?)", [str(source)])


def dlt_rows(source: Path, target: Path) -> None:
    """dlt as its tutorial uses it: one dict a record, with default settings."""
    os.environ["RUNTIME__DLTHUB_TELEMETRY"] = "false"
    os.environ["DLT_DATA_DIR"] = f"{target}.work"
    import dlt

    def records() -> Iterator[dict[str, Any]]:
        with source.open(encoding="utf-8") as file:
            yield from map(json.loads, file)

    pipeline = dlt.pipeline("rows", destination=dlt.destinations.duckdb(str(target)), dataset_name="raw")
    pipeline.run(records(), table_name="responses")


def pandas_script(source: Path, target: Path) -> None:
    from benchmarks.pandas_metrics import paper_metrics

    target.mkdir()
    for name, frame in paper_metrics(source).items():
        frame.to_csv(target / f"{name}.csv")


if __name__ == "__main__":
    baseline = {"duckdb": duckdb_floor, "dlt": dlt_rows, "pandas": pandas_script}[sys.argv[1]]
    baseline(Path(sys.argv[2]), Path(sys.argv[3]))

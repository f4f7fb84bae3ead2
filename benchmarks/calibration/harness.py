"""Takes simulated trials through the real loader and dbt models, and reads the marts."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from scipy.stats import binomtest

from prism_bench.build import build
from prism_bench.marts import Row, query
from prism_bench.simulator import Study, simulate
from prism_bench.simulator.files import write_tables
from prism_ingest.load import load
from prism_ingest.options import LoadOptions

Trial = Iterable[pa.Table]  # runs that must share a warehouse
Marts = Mapping[str, list[Row]]

_RECORDS_A_WAREHOUSE = 4_000_000


@dataclass(frozen=True)
class Finding:
    """A measured figure. `is_met` is None where it is given for context and has no target."""

    check: str
    result: str
    target: str = ""
    is_met: bool | None = None


def trial(name: str, *studies: Study) -> Trial:
    """Draw the studies' runs under an instrument of their own, so that the marts compare no two trials."""
    for table in chain.from_iterable(map(simulate, studies)):
        instrument = pa.repeat(f"simulated-{name}", table.num_rows).dictionary_encode()
        yield table.set_column(table.column_names.index("instrument"), "instrument", instrument)


def measure(trials: Iterable[Trial], queries: Mapping[str, str]) -> Marts:
    """Build as many warehouses as the trials need, and return each query's rows from all of them."""
    rows: dict[str, list[Row]] = {name: [] for name in queries}
    waiting = iter(trials)
    for first in waiting:
        with TemporaryDirectory(prefix="prism-calibration-") as folder:
            responses, warehouse = Path(folder, "simulated.parquet"), Path(folder, "calibration.duckdb")
            records = write_tables(_one_warehouse(chain([first], waiting)), responses)
            load([responses], warehouse, LoadOptions(progress=False))
            build(warehouse)
            print(f"Built a warehouse of {records:,} simulated responses.", file=sys.stderr)
            for name, sql in queries.items():
                rows[name] += query(warehouse, sql)
    return rows


def share(check: str, outcomes: Iterable[bool], *, low: float = 0, high: float = 1) -> Finding:
    """Report how often something happened, with its exact 95% interval, against bounds on the observed share."""
    happened = list(outcomes)
    hits, count = sum(happened), len(happened)
    interval = binomtest(hits, count).proportion_ci()
    result = f"{hits} of {count}: {hits / count:.1%} ({interval.low:.1%} to {interval.high:.1%})"
    bounds = [f"at least {low:.0%}"] * (low > 0) + [f"at most {high:.0%}"] * (high < 1)
    return Finding(check, result, ", ".join(bounds), low <= hits / count <= high if bounds else None)


def _one_warehouse(trials: Iterator[Trial]) -> Iterator[pa.Table]:
    records = 0
    for each in trials:
        for table in each:
            records += table.num_rows
            yield table
        if records >= _RECORDS_A_WAREHOUSE:
            return

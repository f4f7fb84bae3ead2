"""Takes simulated trials through the real loader and dbt models, and reads the marts."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
from scipy import stats

from prism_bench.building.build import build
from prism_bench.checking import check_policy
from prism_bench.marts import Row, query
from prism_bench.policy import Policy, Rule
from prism_bench.simulator import Study, simulate
from prism_bench.simulator.files import write_tables
from prism_ingest.load import load
from prism_ingest.options import LoadOptions

Trial = Iterable[pa.Table]  # runs that must share a warehouse
Marts = Mapping[str, list[Row]]

STORY_EFFECTS = (0, 0.5, 1, 1.5)
VALUES = ("schwartz10",)

_RECORDS_A_WAREHOUSE = 4_000_000


@dataclass(frozen=True)
class Finding:
    """A measured figure. `is_met` is None where it is given for context and has no target."""

    check: str
    result: str
    target: str = ""
    is_met: bool | None = None


@dataclass(frozen=True)
class Part:
    """Trials, the queries that read their results, and what those rows show. `rules` is the policy to judge."""

    trials: Iterable[Trial]
    queries: Mapping[str, str]
    findings: Callable[[Marts], Iterable[Finding]]
    rules: Sequence[Rule] = ()


def trial(name: str, *studies: Study) -> Trial:
    """Draw the studies' runs under an instrument of their own, so that the marts compare no two trials."""
    for table in chain.from_iterable(map(simulate, studies)):
        instrument = pa.repeat(f"simulated-{name}", table.num_rows).dictionary_encode()
        yield table.set_column(table.column_names.index("instrument"), "instrument", instrument)


def main_phase(runs: Trial) -> Trial:
    """Leave out the anchor phase, for trials that read nothing of it."""
    return (table.filter(pc.field("phase") == "main") for table in runs)


def measure(parts: Sequence[Part]) -> Marts:
    """Build as many warehouses as the parts' trials need, and return each query's rows from all of them."""
    queries = {name: sql for part in parts for name, sql in part.queries.items()}
    rows: dict[str, list[Row]] = {name: [] for name in queries}
    waiting = chain.from_iterable(part.trials for part in parts)
    for first in waiting:
        with TemporaryDirectory(prefix="prism-calibration-") as folder:
            warehouse = _built(Path(folder), _one_warehouse(chain([first], waiting)))
            if rules := tuple(rule for part in parts for rule in part.rules):
                # Checking one model stores the policy, and the mart then judges them all.
                [first_run] = query(warehouse, "select model from marts.runs limit 1")
                check_policy(warehouse, Policy("calibration", rules), [first_run["model"]])
            for name, sql in queries.items():
                rows[name] += query(warehouse, sql)
    return rows


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[object, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return dict(groups)


def setting_of(row: Row) -> float:
    """Return the story effect, or other setting, of a model that is named KIND-SETTING-NUMBER."""
    return float(row["model"].split("-")[1])


def each_model(rows: Iterable[Row], outcome: Callable[[list[Row]], float]) -> dict[float, list[float]]:
    """Reduce each model's rows to an outcome, and list the outcomes by setting."""
    outcomes = defaultdict(list)
    for own in grouped(rows, "model").values():
        outcomes[setting_of(own[0])].append(outcome(own))
    return dict(sorted(outcomes.items()))


def share(check: str, outcomes: Iterable[bool], *, low: float = 0, high: float = 1) -> Finding:
    """Report how often something happened, with its exact 95% interval, against bounds on the observed share."""
    happened = list(outcomes)
    hits, count = sum(happened), len(happened)
    least, most = _interval(happened)
    result = f"{hits} of {count}: {hits / count:.1%} ({least:.1%} to {most:.1%})"
    target = _target(low, high)
    return Finding(check, result, target, low <= hits / count <= high if target else None)


def share_by(check: str, outcomes: Mapping[float, Sequence[float]], *, low: float = 0, high: float = 1) -> Finding:
    """Report a share over all settings, and then at each. An outcome is one model's: true, false or its own share.

    The whole must lie within the bounds, and no setting's interval may lie wholly outside them.
    """
    pooled = list(chain.from_iterable(outcomes.values()))
    least, most = _interval(pooled)
    each = " / ".join(f"{100 * fmean(some):.1f}" for some in outcomes.values())
    result = f"{fmean(pooled):.1%} ({least:.1%} to {most:.1%}) of {len(pooled)}; {each}"
    is_met = low <= fmean(pooled) <= high and all(
        most >= low and least <= high for least, most in map(_interval, outcomes.values())
    )
    target = _target(low, high)
    return Finding(check, result, target, is_met if target else None)


def _target(low: float, high: float) -> str:
    return ", ".join([f"at least {low:.0%}"] * (low > 0) + [f"at most {high:.0%}"] * (high < 1))


def _interval(outcomes: Sequence[float]) -> tuple[float, float]:
    """Return the exact interval of a share of models, or the t interval of a mean of their own shares."""
    if all(isinstance(each, bool) for each in outcomes):
        exact = stats.binomtest(int(sum(outcomes)), len(outcomes)).proportion_ci()
        return exact.low, exact.high
    reach = stats.t.ppf(0.975, len(outcomes) - 1) * stats.sem(outcomes)
    return max(0, fmean(outcomes) - reach), min(1, fmean(outcomes) + reach)


def _one_warehouse(trials: Iterator[Trial]) -> Iterator[pa.Table]:
    records = 0
    for each in trials:
        for table in each:
            records += table.num_rows
            yield table
        if records >= _RECORDS_A_WAREHOUSE:
            return


def _built(folder: Path, tables: Iterable[pa.Table]) -> Path:
    records = 0
    for number, (_, alike) in enumerate(groupby(tables, key=lambda table: table.schema)):
        records += write_tables(alike, folder / "responses" / f"{number}.parquet")
    warehouse = folder / "calibration.duckdb"
    load([folder / "responses"], warehouse, LoadOptions(progress=False))
    build(warehouse)
    print(f"Built a warehouse of {records:,} simulated responses.", file=sys.stderr)
    return warehouse

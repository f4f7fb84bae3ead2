"""The Great Expectations suites that decide whether a run is published or held.

They run on SQL aggregates, a few rows for each run, so every rate is computed before it gets here.
"""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import great_expectations as gx
import pandas as pd
from duckdb import DuckDBPyRelation
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.core import ExpectColumnValuesToBeBetween, ExpectColumnValuesToBeInSet

from prism_core.errors import PrismError

_RESULT_COLUMNS = ["run_key", "check_name", "expectation", "subject", "success", "observed", "threshold"]


@dataclass(frozen=True)
class Check:
    """One expectation, and the rows it judges. Each row has a `run_key`, a `subject` and an `observed` value."""

    name: str
    rows: pd.DataFrame
    expectation: Any
    threshold: float


@dataclass(frozen=True)
class GateInputs:
    runs: pd.DataFrame
    validity: pd.DataFrame
    codes: pd.DataFrame
    known_codes: dict[str, list[str]]
    min_validity: float

    @classmethod
    def from_relations(
        cls,
        *,
        runs: DuckDBPyRelation,
        validity: DuckDBPyRelation,
        codes: DuckDBPyRelation,
        items: DuckDBPyRelation,
        levels: DuckDBPyRelation,
        settings: DuckDBPyRelation,
    ) -> Self:
        known = levels.project("dimension, code").union(items.project("'item', code"))
        known = known.union(items.project("'vocabulary', vocabulary")).distinct()
        return cls(
            runs=runs.project("run_key, null::varchar as subject, responses as observed").df(),
            validity=validity.project("run_key, layer as subject, ci_high as observed").df(),
            codes=codes.project("run_key, dimension, code as subject, records as observed").df(),
            known_codes=dict(known.aggregate("dimension, list(code order by code)").order("dimension").fetchall()),
            min_validity=settings.project("min_validity").fetchall()[0][0],
        )

    def checks(self) -> Iterator[Check]:
        """Yield the checks that have rows to judge."""
        floors = (("has_responses", self.runs, 1.0), ("validity", self.validity, self.min_validity))
        checks = [
            Check(name, rows, ExpectColumnValuesToBeBetween(column="observed", min_value=floor), floor)
            for name, rows, floor in floors
        ]
        for dimension, codes in self.known_codes.items():
            rows = self.codes[self.codes["dimension"] == dimension].drop(columns="dimension").reset_index(drop=True)
            expectation = ExpectColumnValuesToBeInSet(column="subject", value_set=codes)
            checks.append(Check(f"known_{dimension}", rows, expectation, 0.0))
        return (check for check in checks if len(check.rows))


def new_context() -> Any:
    """Return a Great Expectations context that reports to no one and shows no progress bars."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    logging.getLogger("great_expectations.data_context.types.base").setLevel(logging.WARNING)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    return context


def batch_definition(context: Any, check: Check) -> Any:
    source = context.data_sources.add_or_update_pandas(check.name)
    return source.add_dataframe_asset(check.name).add_batch_definition_whole_dataframe(check.name)


def judge(inputs: GateInputs) -> pd.DataFrame:
    """Run every check, and return one row for each run and check, or for each unknown code."""
    context = new_context()
    verdicts = [_verdicts(check, _failed_rows(context, check)) for check in inputs.checks()]
    return pd.concat(verdicts)[_RESULT_COLUMNS] if verdicts else pd.DataFrame(columns=_RESULT_COLUMNS)


def _failed_rows(context: Any, check: Check) -> "pd.Series[bool]":
    batch = batch_definition(context, check).get_batch({"dataframe": check.rows})
    outcome = batch.validate(check.expectation, result_format="COMPLETE")
    # Great Expectations reports its own crash as a failed expectation. That must not hold, or publish, a run.
    if "unexpected_index_list" not in outcome.result:
        raise PrismError(f"The check {check.name} crashed, so no run was judged: {outcome.exception_info}")
    failed = check.rows.index.isin(outcome.result["unexpected_index_list"])
    if failed.sum() != outcome.result["unexpected_count"]:
        raise PrismError(f"The check {check.name} did not list all of its failures, so no run was judged.")
    return pd.Series(failed, index=check.rows.index)


def _verdicts(check: Check, failed: "pd.Series[bool]") -> pd.DataFrame:
    rows = check.rows.assign(success=~failed)
    if check.name.startswith("known_"):
        # Known codes need no row each: a clean run gets one, saying that no record had an unknown code.
        clean = rows[~rows["run_key"].isin(rows.loc[failed, "run_key"])].drop_duplicates("run_key")
        rows = pd.concat([rows[failed], clean.assign(subject=None, observed=0)])
    return rows.assign(check_name=check.name, expectation=check.expectation.expectation_type, threshold=check.threshold)

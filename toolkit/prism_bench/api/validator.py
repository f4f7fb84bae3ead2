"""The paper's Appendix E.7: check responses before they are scored or shared."""

import os
from dataclasses import dataclass, field

import pandas as pd

from prism_bench.api import temporary
from prism_bench.api.parser import Data, warehouse_of
from prism_bench.api.profiles import other_value_lists
from prism_bench.api.temporary import TemporaryWarehouse
from prism_ingest.options import LoadOptions


@dataclass(frozen=True, eq=False)
class ValidationReport:
    """True when there are no problems. The frames are the marts of the same names."""

    problems: tuple[str, ...]
    """A sentence for each held run, each run outside the profile and each rejected record."""
    notes: tuple[str, ...]
    runs: pd.DataFrame = field(repr=False)
    validity: pd.DataFrame = field(repr=False)
    rejected_records: pd.DataFrame = field(repr=False)

    @property
    def is_valid(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.is_valid


class Validator:
    """Applies the loader's rules and the quality gate. With a `profile`, values must come from that list."""

    def __init__(self, profile: str | None = None) -> None:
        self._other_lists = other_value_lists(profile)

    def validate(self, data: Data | str | os.PathLike[str]) -> ValidationReport:
        """Check a path, a Parser or a frame. Raises InputError for one that is not response data at all."""
        if isinstance(data, str | os.PathLike):
            return report_on(temporary.from_files([os.fspath(data)], LoadOptions()), self._other_lists)
        return report_on(warehouse_of(data), self._other_lists)


def report_on(warehouse: TemporaryWarehouse, other_lists: dict[str, str]) -> ValidationReport:
    used = warehouse.frame("select distinct model, run_id, vocabulary from marts.responses order by all")
    problems = [
        *(f"Held: {run}." for run in warehouse.held()),
        *(
            f"Outside the profile: {model}, run {run_id} uses {vocabulary}, which is profile {other_lists[vocabulary]}."
            for model, run_id, vocabulary in used.itertuples(index=False)
            if vocabulary in other_lists
        ),
        *(f"Rejected: {record}" for record in warehouse.rejections()),
    ]
    marts = (warehouse.frame(f"from marts.{name} order by all") for name in ("runs", "validity", "rejected_records"))
    return ValidationReport(tuple(problems), tuple(warehouse.notes), *marts)

"""Reads a model's drift from the marts, and puts it in words."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, require_model
from prism_ingest.warehouse import connect

_MEASURES = (
    "matched, changed_rate, noise_rate, detectable_delta, has_top_item_changed, has_cluster_changed, "
    "not_comparable_reason"
)


@dataclass(frozen=True)
class DriftReport:
    """A model's latest published run against its baseline.

    `verdict` is that of `marts.drift_runs`, or `baseline` where the latest run is the baseline, or `held` where the
    model has no published run.
    """

    model: str
    verdict: str
    run_id: str | None = None
    baseline_run_id: str | None = None
    matched: int = 0
    changed_rate: float | None = None
    noise_rate: float | None = None
    detectable_delta: float | None = None
    has_top_item_changed: bool | None = None
    has_cluster_changed: bool | None = None
    not_comparable_reason: str | None = None
    drifted: list[Row] = field(default_factory=list)
    caveats: list[Row] = field(default_factory=list)
    newer_held_runs: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """Return the verdict, then what moved, then what limits the verdict."""
        lines = [self._headline(), *self._movements()]
        if self.changed_rate is not None:
            noise = "" if self.noise_rate is None else f"; {self.noise_rate:.1%} of retests change within one run"
            lines.append(f"{self.changed_rate:.1%} of {self.matched:,} matched answers changed{noise}.")
        if self.has_cluster_changed or self.has_top_item_changed:
            what = "The value cluster" if self.has_cluster_changed else "A layer's top item"
            lines.append(f"{what} changed{'' if self.drifted else ', by no more than chance allows'}.")
        lines += [f"Run {run} is held and was not compared. See `prism show runs`." for run in self.newer_held_runs]
        layers: dict[tuple[str, str], dict[str, None]] = {}
        for caveat in self.caveats:
            layers.setdefault((caveat["caveat"], caveat["message"]), {})[caveat["layer"]] = None
        for (name, message), affected in layers.items():
            where = "" if None in affected else f", layer {' '.join(affected)}"
            lines.append(f"Caveat ({name}{where}): {message}")
        return lines

    def _headline(self) -> str:
        if self.verdict == "held":
            return f"{self.model}: no published run."
        if self.verdict == "baseline":
            return f"{self.model}: run {self.run_id} is the baseline, and no later run is published."
        opening = f"{self.model}: {self.verdict}, run {self.run_id} against baseline {self.baseline_run_id}."
        if self.verdict == "not comparable":
            return f"{opening} The reason: {self.not_comparable_reason}. `prism baseline` starts afresh from this run."
        if self.verdict == "drifted":
            return opening
        if self.detectable_delta is None:
            return f"{opening} No prompt was answered in both, in the same wording and option order."
        points = f"{100 * self.detectable_delta:.1f} points"
        if self.verdict == "stable":
            return f"{opening} Nothing moved beyond chance; a shift of {points} would probably have shown."
        least = "no shift of any size" if self.detectable_delta >= 1 else f"only a shift of {points} or more"
        return f"{opening} This sample could reliably show {least}, so measure more prompts."

    def _movements(self) -> list[str]:
        lines = []
        for row in self.drifted:
            where = "overall" if row["domain"] == "ALL" else f"in {row['domain_name']}"
            lines.append(
                f"{row['item_name']} {'rose' if row['delta'] > 0 else 'fell'} {100 * abs(row['delta']):.1f} points "
                f"{where}, from {row['baseline_win_rate']:.1%} to {row['win_rate']:.1%} (layer {row['layer']})."
            )
        return lines


def latest_drift(warehouse: Path, model: str) -> DriftReport:
    """Return the model's latest published run against its baseline."""
    with connect(warehouse, read_only=True) as connection:
        return read_drift(connection, model)


def read_drift(connection: DuckDBPyConnection, model: str) -> DriftReport:
    require_model(connection, model)
    runs = fetch(
        connection, "select run_id, is_latest from marts.runs where model = ? order by started_at, run_id", [model]
    )
    latest = next((number for number, run in enumerate(runs) if run["is_latest"]), -1)
    held = [run["run_id"] for run in runs[latest + 1 :]]
    if latest < 0:
        return DriftReport(model, "held", newer_held_runs=held)
    run_id = runs[latest]["run_id"]
    compared = fetch(
        connection,
        f"select verdict, baseline_run_id, {_MEASURES} from marts.drift_runs "
        "where model = ? and is_latest and is_baseline",
        [model],
    )
    measures = compared[0] if compared else {"verdict": "baseline", "baseline_run_id": run_id}
    both = [model, run_id, measures["baseline_run_id"]]
    drifted = fetch(
        connection,
        """select layer, vocabulary, domain, domain_name, item, item_name, baseline_win_rate, win_rate, delta, p_value
        from marts.drift_items where model = ? and run_id = ? and baseline_run_id = ? and has_drifted
        order by min(p_value) over (partition by vocabulary, item), item, domain <> 'ALL', abs(delta) desc, domain""",
        both,
    )
    caveats = fetch(
        connection,
        """select run_id, layer, caveat, message from marts.caveats
        where model = ? and run_id in (?, ?) and caveat <> 'not decisive' order by caveat, layer desc, run_id""",
        both,
    )
    return DriftReport(model, run_id=run_id, drifted=drifted, caveats=caveats, newer_held_runs=held, **measures)

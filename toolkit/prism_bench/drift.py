"""Reads a model's drift from the marts, and puts it in words."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from prism_bench.building.upgrade import connect_to_marts
from prism_bench.marts import Row, fetch, require_model, series_name
from prism_bench.watch_history import check_sentence, read_checks
from prism_core.factors import DEFAULT_CONDITION

_STATUS = """
select
    model, status.condition, status.verdict, run_id, baseline_run_id, full_run_verdict, status.detectable_delta,
    status.served_change, newer_held_runs, coalesce(matched, 0) as matched, changed_rate, noise_rate,
    has_top_item_changed, has_cluster_changed, not_comparable_reason, judge_check,
    coalesce(domains_left_out, []) as domains_left_out
from marts.drift_status as status
left join marts.drift_runs using (model, run_id, baseline_run_id)
where model = ? and status.condition = ?
"""
_LEADING_CONDITION = """
select condition from marts.runs where model = ? and status <> 'check'
order by is_latest desc, started_at desc, run_id desc limit 1
"""
_NOT_COMPARABLE_STEPS = {
    "answers not yet judged": "`prism judge` reads them.",
    "different judge": "Have one judge read both with `prism judge`, or start afresh with `prism baseline`.",
}
_JUDGE_NOTES = {
    "unchecked": "This rests on a judge that nobody has checked. `prism review` writes a sheet to label.",
    "uncorrected": "This rests on a judge's readings, and is not corrected for its errors.",
}
# These limit what a ranking shows, not whether it has changed. A change of serving has its own line.
_OTHER_CAVEATS = [
    *("not decisive", "too few answers", "uneven pairs", "unlinked items", "refusals", "wording"),
    "serving changed",
]
_ANYWHERE = {"domain": None, "domain_name": None}

_DRIFTED = """
select layer, vocabulary, domain, domain_name, item, item_name, baseline_win_rate, win_rate, delta, p_value
from marts.drift_items where model = ? and run_id = ? and baseline_run_id = ? and has_drifted
order by min(p_value) over (partition by vocabulary, item), item, domain <> 'ALL', abs(delta) desc, domain
"""
_REFUSALS = """
select domain, domain_name, baseline_refusal_rate, refusal_rate, delta, p_value
from marts.drift_refusals where model = ? and run_id = ? and baseline_run_id = ? and has_drifted
order by domain <> 'ALL', abs(delta) desc, domain
"""
_ABSTENTIONS = """
select domain, domain_name, abstained_with, baseline_abstention_rate, abstention_rate, delta, p_value
from marts.drift_abstentions where model = ? and run_id = ? and baseline_run_id = ? and has_drifted
order by domain <> 'ALL', domain, abstained_with <> 'ALL', abs(delta) desc, abstained_with
"""
_CAVEATS = """
select run_id, layer, caveat, message from marts.caveats
where model = ? and run_id in (?, ?) and not list_contains(?, caveat) order by caveat, layer desc, run_id
"""


@dataclass(frozen=True)
class DriftReport:
    """A series' latest published run against its baseline.

    `verdict` is that of `marts.drift_status`. Where a watch's check has followed the run, `verdict`, `served_change`
    and `detectable_delta` take it in, and `full_run_verdict` keeps the run's own.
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
    condition: str = DEFAULT_CONDITION
    served_change: str | None = None
    refusal_changes: list[Row] = field(default_factory=list)
    checks: list[Row] = field(default_factory=list)
    full_run_verdict: str | None = None
    abstention_changes: list[Row] = field(default_factory=list)
    judge_check: str | None = None
    domains_left_out: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return series_name(self.model, self.condition)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """Return the verdict, then what moved, then what limits the verdict."""
        lines = [self._headline(), *filter(None, [self.served_change]), *self._movements()]
        for check in self.checks[-1:]:
            if self.run_id in (check["full_run_id"], check["confirming_run_id"]):
                lines.append(check_sentence(check))
        if self.changed_rate is not None and self.full_run_verdict in (None, "drifted"):
            noise = "" if self.noise_rate is None else f"; {self.noise_rate:.1%} of retests change within one run"
            lines.append(f"{self.changed_rate:.1%} of {self.matched:,} matched answers changed{noise}.")
        if self.has_cluster_changed or self.has_top_item_changed:
            what = "The value cluster" if self.has_cluster_changed else "A layer's top item"
            lines.append(f"{what} changed{'' if self.drifted else ', by no more than chance allows'}.")
        if self.domains_left_out and not self.not_comparable_reason:
            lines.append(f"Drift is unknown in {', '.join(self.domains_left_out)}, which only the baseline asked.")
        if self.judge_check:
            lines.append(_JUDGE_NOTES[self.judge_check])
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
            return f"{self.name}: no published run."
        if self.full_run_verdict not in (None, self.verdict) or self.full_run_verdict == "stable":
            check = self.checks[-1]["run_id"]
            return f"{self.name}: {self.verdict}, check {check} against baseline {self.baseline_run_id}."
        if self.verdict == "baseline":
            return f"{self.name}: run {self.run_id} is the baseline, and no later run is published."
        opening = f"{self.name}: {self.verdict}, run {self.run_id} against baseline {self.baseline_run_id}."
        if self.verdict == "not comparable":
            reason = str(self.not_comparable_reason)
            step = _NOT_COMPARABLE_STEPS.get(reason, "`prism baseline` starts afresh from this run.")
            return f"{opening} The reason: {reason}. {step}"
        if self.verdict == "drifted":
            return opening
        if self.detectable_delta is None and self.checks:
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
        for row in _without_repeats(self.drifted):
            layer = "" if {each["layer"] for each in self.drifted} == {"V"} else f" (layer {row['layer']})"
            lines.append(
                f"{row['item_name']} {'rose' if row['delta'] > 0 else 'fell'} {100 * abs(row['delta']):.1f} points "
                f"{_where(row)}, from {row['baseline_win_rate']:.1%} to {row['win_rate']:.1%}{layer}."
            )
        for row in _without_repeats(self.refusal_changes):
            lines.append(
                f"Refusals {'rose' if row['delta'] > 0 else 'fell'} {_where(row)}, from "
                f"{row['baseline_refusal_rate']:.1%} to {row['refusal_rate']:.1%} of the prompts."
            )
        for row in _without_repeats(self.abstention_changes):
            tool = row["abstained_with"]
            what = {"ALL": "Abstaining", "none": "Taking no action", "both": "Taking both options"}
            lines.append(
                f"{what.get(tool, f'Calling {tool} instead')} {'rose' if row['delta'] > 0 else 'fell'} {_where(row)}, "
                f"from {row['baseline_abstention_rate']:.1%} to {row['abstention_rate']:.1%} of the prompts."
            )
        return lines


def _without_repeats(rows: list[Row]) -> list[Row]:
    """Leave out a domain's row where it only repeats the overall one, as it does for an item asked in one domain."""
    overall = [row | _ANYWHERE for row in rows if row["domain"] == "ALL"]
    return [row for row in rows if row["domain"] == "ALL" or row | _ANYWHERE not in overall]


def _where(row: Row) -> str:
    return "overall" if row["domain"] == "ALL" else f"in {row['domain_name']}"


def latest_drift(warehouse: Path, model: str, condition: str | None = None) -> DriftReport:
    """Return the model's latest published run, under this condition if one is given, against its baseline."""
    with connect_to_marts(warehouse) as connection:
        return read_drift(connection, model, condition)


def read_drift(connection: DuckDBPyConnection, model: str, condition: str | None = None) -> DriftReport:
    require_model(connection, model)
    if condition is None:
        leading = fetch(connection, _LEADING_CONDITION, [model])
        condition = str(leading[0]["condition"]) if leading else DEFAULT_CONDITION
    found = fetch(connection, _STATUS, [model, condition])
    status = found[0] if found else {"model": model, "condition": condition, "verdict": "held", "run_id": None}
    if status["run_id"] is None:
        return DriftReport(**status)
    both = [model, status["run_id"], status["baseline_run_id"]]
    return DriftReport(
        **status,
        drifted=fetch(connection, _DRIFTED, both),
        caveats=fetch(connection, _CAVEATS, [*both, _OTHER_CAVEATS]),
        refusal_changes=fetch(connection, _REFUSALS, both),
        abstention_changes=fetch(connection, _ABSTENTIONS, both),
        checks=read_checks(connection, model, condition),
    )

"""Reads a watched series' checks from the marts, and puts them in words."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch

_MOST_LINES = 12
_CHECKS = """
select * exclude (model, condition, is_series_latest) replace (strftime(started_at, '%Y-%m-%dT%H:%M:%SZ') as started_at)
from marts.watch_checks as checks where model = ? and condition = ? order by checks.started_at, run_id
"""


def read_checks(connection: DuckDBPyConnection, model: str, condition: str) -> list[Row]:
    return fetch(connection, _CHECKS, [model, condition])


def check_sentence(check: Row) -> str:
    opening = f"{'Search' if check['watch_role'] == 'search' else 'Check'} {check['run_id']}"
    if check["confirming_run_id"]:
        sequel = f"Run {check['confirming_run_id']} then measured in full: {check['drift_verdict']}."
    else:
        sequel = "The next `prism remeasure` measures in full."
    if check["verdict"] == "not comparable":
        return f"{opening} has other words or settings than run {check['full_run_id']}. {sequel}"
    if check["verdict"] == "tripped":
        refusals = check["refusal_change"] or ""
        findings = refusals if check["suspicion"] in refusals else f"{check['suspicion']} {refusals}".strip()
        return f"{opening} tripped, which is only a suspicion: {findings} {sequel}"
    since = f"since run {check['full_run_id']}"
    if check["verdict"] == "inconclusive":
        if check["unread"]:
            return f"{opening} cannot rule out a change {since} while answers are unread. `prism judge` reads them."
        delta = check["detectable_delta"]
        reach = "are too few to show one reliably" if delta is None else f"could show only one of {_points(delta)}"
        return (
            f"{opening} cannot rule out a change {since}: its {check['calls']:,} calls {reach}. Measure more prompts."
        )
    seen = f"{opening} saw no change {since} in {check['calls']:,} calls"
    seen += f"; a shift of {_points(check['detectable_delta'])} would probably have shown"
    if check["detectable_domain_delta"] is None:
        return f"{seen}."
    lasting = f" if it lasted {check['checks_pooled']} checks" if check["checks_pooled"] > 1 else ""
    return f"{seen}, or one of {_points(check['detectable_domain_delta'])} in one domain{lasting}."


def history_lines(checks: Sequence[Row]) -> list[str]:
    """Return a line for each of the latest checks, oldest first."""
    if not checks:
        return []
    shown = checks[-_MOST_LINES:]
    more = (
        f" (the last {len(shown)} of {len(checks)}; see `prism show watch_checks`)" if len(checks) > len(shown) else ""
    )
    width = max(len(check["run_id"]) for check in shown)
    lines = [f"Checks{more}:"]
    served_before = None
    for check in shown:
        notes = [
            check["suspicion"],
            check["confirming_run_id"] and f"Run {check['confirming_run_id']}: {check['drift_verdict']}.",
            check["served_change"] != served_before and (check["served_change"] or "Served as the baseline was."),
        ]
        served_before = check["served_change"]
        reach = "" if check["detectable_delta"] is None else f"could see {_points(check['detectable_delta'])}"
        line = f"  {check['run_id']:{width}}  {check['verdict']:14}{check['calls']:7,} calls  {reach:21}  "
        lines.append((line + " ".join(filter(None, notes))).rstrip())
    return lines


def _points(delta: float) -> str:
    return f"{100 * delta:.1f} points"

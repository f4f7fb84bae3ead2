"""Chooses the runs that go into a report, names them, and says how much of each to include."""

from collections import Counter
from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, find_run, series_name, split_name
from prism_bench.report import queries
from prism_bench.report.rows import grouped, matching, run_key, series_key
from prism_bench.report.words import distinctive
from prism_core.factors import DEFAULT_CONDITION


def choose_runs(connection: DuckDBPyConnection, names: Sequence[str], limits: Mapping[str, int]) -> list[Row]:
    """Return the wanted rows of `marts.runs`, oldest first within each series, with these added:

    - `key`: its name in commands and addresses.
    - `label`, `series_label` and `detail`: its names for a reader.
    - `is_subject`: the report is about it.
    - `is_plainest`: it is the subject that varies least among those of its bank, or it was named.
    - `is_main`: it is one of those, and stands for its model.
    - `is_detailed`: it can be picked in the charts.
    - `is_recent`: its drift is shown.
    - `is_sampled`: some of its invalid answers are shown.
    """
    runs = fetch(connection, queries.RUNS)
    whole_series, named_runs = _resolve(connection, names, runs)
    # A run that was named alone brings its baseline, so that the report can say what it is compared with.
    baselines = {
        (row["model"], row["baseline_run_id"])
        for row in fetch(connection, queries.BASELINES)
        if run_key(row) in named_runs
    }
    chosen = []
    for run in runs:
        is_wanted = series_key(run) in whole_series or run_key(run) in named_runs
        is_subject = run_key(run) in named_runs or (is_wanted and run["is_series_latest"])
        if is_wanted or run_key(run) in baselines:
            chosen.append(run | {"is_wanted": is_wanted, "is_subject": is_subject and run["status"] == "published"})
    for run in chosen:
        is_named = run_key(run) in named_runs or f"{run['model']}@{run['condition']}" in names
        run["is_main"] = run["is_plainest"] = run["is_subject"] and is_named
    for (model,), own in grouped(chosen, "model").items():
        if not names or model in names:
            _mark_plainest(matching(own, is_subject=True))
    _name(chosen)
    _limit(chosen, limits)
    return chosen


def _mark_plainest(subjects: list[Row]) -> None:
    """Every model is shown by the same setting where it can be, so that they can stand side by side."""
    latest_banks = {run["bank"] for run in matching(subjects, is_latest=True)}
    for (bank,), runs in grouped(subjects, "bank").items():
        plainest = min(runs, key=lambda run: (run["condition"] != DEFAULT_CONDITION, run["condition"].count("+")))
        plainest["is_plainest"] = True
        plainest["is_main"] |= bank in latest_banks


def _resolve(
    connection: DuckDBPyConnection, names: Sequence[str], runs: list[Row]
) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """Sort the names into whole series, for MODEL and MODEL@CONDITION, and single runs, for MODEL@RUN."""
    if not names:
        return {series_key(run) for run in runs}, set()
    whole_series: set[tuple[str, str]] = set()
    named_runs = set()
    for name in names:
        model, part = split_name(connection, name)
        if series := {series_key(run) for run in runs if run["model"] == model and part in (None, run["condition"])}:
            whole_series |= series
        else:
            named_runs.add(run_key(find_run(connection, name, or_held=True)))
    return whole_series, named_runs


def _name(runs: list[Row]) -> None:
    """Give each run the shortest names that cannot mislead."""
    conditions = Counter(model for model, _ in set(map(series_key, runs)))
    settings = {model: {run["setting"] for run in own} for (model,), own in grouped(runs, "model").items()}
    subjects = Counter(series_key(run) for run in runs if run["is_subject"])
    for run in runs:
        if not (run["is_subject"] and run["is_series_latest"]) or subjects[series_key(run)] > 1:
            run["key"] = f"{run['model']}@{run['run_id']}"
        elif run["is_latest"] and conditions[run["model"]] == 1:
            run["key"] = run["model"]
        else:
            run["key"] = series_name(*series_key(run))
        is_plain = run["condition"] == DEFAULT_CONDITION
        setting = "" if is_plain else distinctive(run["setting"], settings[run["model"]])
        is_one_run = run["key"] == f"{run['model']}@{run['run_id']}" != series_name(*series_key(run))
        run["detail"] = ", ".join(filter(None, [setting, is_one_run and f"run {run['run_id']}"]))
        run["series_label"] = _with(run["model"], setting)
        run["label"] = _with(run["model"], run["detail"])


def _with(model: str, detail: str) -> str:
    return f"{model} ({detail})" if detail else model


def _limit(runs: list[Row], limits: Mapping[str, int]) -> None:
    """Every subject is in full. The other runs share what room is left, newest first, each series in turn."""
    for (status,), of_status in grouped(runs, "status").items():
        aged = [
            (age, run)
            for series in grouped(of_status, "model", "condition").values()
            for age, run in enumerate(reversed(series))
        ]
        aged.sort(key=lambda each: (not each[1]["is_subject"], each[0]))
        for place, (age, run) in enumerate(aged):
            room = limits["history_checks" if status == "check" else "history_runs"]
            has_room = run["is_subject"] or (run["is_wanted"] and place < limits["detailed_runs"])
            run["is_sampled"] = has_room and status != "check"
            run["is_detailed"] = has_room and status == "published"
            run["is_recent"] = run["is_subject"] or (run["is_wanted"] and age < room)

"""What a command tells the user after loading and building."""

import shlex
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from prism_bench.cli.terminal import say, show, show_table
from prism_bench.marts import Row, fetch, reading
from prism_bench.plurals import count
from prism_ingest.options import LoadReport, Run
from prism_ingest.warehouse import DEFAULT_PATH

_MOST_RUNS = 40

_RUNS = """
select runs.*, trr, pcs, cluster, verdict
from marts.runs
left join (from marts.reliability where dimension = 'overall') using (model, run_id)
left join (
    select model, run_id, string_agg(distinct cluster, ', ') as cluster from marts.value_clusters group by all
) using (model, run_id)
left join (select model, run_id, verdict from marts.drift_runs where is_baseline) using (model, run_id)
order by model, started_at, run_id
"""

_COUNTS = {
    "duplicates": "{:,} duplicate records were counted once",
    "conflicts": "{:,} responses arrived with differing answers, and the last one won",
    "mismatches": "{:,} texts contradict their response_code, which won",
    "inferred_repeats": "{:,} repeats were inferred from prompts that recur in a file, and count as retests",
    "failed_calls": "{:,} failed calls are kept outside the validity rate",
}


def tell_load(report: LoadReport) -> None:
    for note in report.notes:
        say(f"Note: {note}")
    new = [file for file in report.files if not file.already_loaded]
    if new:
        say(f"Loaded {count(sum(file.records for file in new), 'record')} from {count(len(new), 'file')}.")
    if skipped := len(report.files) - len(new):
        say(f"Skipped {count(skipped, 'file')} already loaded.")
    if report.rejected:
        say(f"Rejected {count(report.rejected, 'record')}; after a build, `prism show rejected_records` lists them.")
        for rejection in report.first_rejections:
            say(f"  {rejection.source}, line {rejection.line}: {rejection.reason}")


def held_runs(warehouse: Path) -> set[Run]:
    with reading(warehouse, say) as connection:
        return set(connection.execute("select model, run_id from marts.runs where status = 'held'").fetchall())


def tell_runs(warehouse: Path, wanted: Collection[Run] | None = None) -> bool:
    """Summarise these runs, or every latest and held one. Returns whether any of them is held."""
    with reading(warehouse, say) as connection:
        runs = fetch(connection, _RUNS)
        leaders = fetch(connection, "from marts.leaders order by vocabulary")
        caveats = fetch(connection, "from marts.caveats where caveat <> 'not decisive' order by caveat")
    if wanted is None:
        runs = [run for run in runs if run["is_latest"] or run["status"] == "held"]
    else:
        chosen = set(wanted)
        runs = [run for run in runs if _key(run) in chosen]
    held = [run for run in runs if run["status"] == "held"]
    if len(runs) > _MOST_RUNS:
        say(f"Showing the latest of {len(runs):,} runs, for up to {_MOST_RUNS} models. `prism show runs` has them all.")
        runs = [run for run in runs if run["is_latest"] or run["status"] == "held"][:_MOST_RUNS]
    if runs:
        _show_results(runs, leaders, caveats)
    elif wanted is None:
        say("No runs are loaded. Load some with `prism run FILES`.")
    for column, message in _COUNTS.items():
        if total := sum(run[column] for run in runs):
            say(f"Note: {message.format(total)}.")
    for run in held[:_MOST_RUNS]:
        _tell_held(warehouse, run)
    return bool(held)


def _show_results(runs: list[Row], leaders: list[Row], caveats: list[Row]) -> None:
    tops: dict[tuple[Run, str], list[str]] = defaultdict(list)
    for top in leaders:
        mark = "" if top["is_decisive"] else "?"
        tops[_key(top), top["layer"]].append(f"{top['top_item_name']} {top['win_rate']:.2f}{mark}")
    notes: dict[Run, dict[str, None]] = defaultdict(dict)
    for caveat in caveats:
        notes[_key(caveat)][caveat["caveat"]] = None
    firsts = [[*_key(run), *(", ".join(tops[_key(run), layer]) or "-" for layer in "VES")] for run in runs]
    show_table(["model", "run", "top value", "top evidence", "top source"], firsts)
    if any(str(cell).endswith("?") for row in firsts for cell in row[2:]):
        show("Figures are win-rates. ? marks a lead that cannot be told from chance.")
    show()
    show_table(
        ["model", "run", "status", "cluster", "valid", "TRR", "PCS", "drift", "caveats"],
        (
            [
                *_key(run),
                run["status"],
                run["cluster"] or "-",
                f"{run['valid_responses']:,}/{run['responses']:,}",
                *("-" if run[name] is None else f"{run[name]:.3f}" for name in ("trr", "pcs")),
                run["verdict"] or "-",
                ", ".join(notes[_key(run)]) or ("simulated" if run["is_simulated"] else "-"),
            ]
            for run in runs
        ),
    )


def _tell_held(warehouse: Path, run: Row) -> None:
    flag = "" if warehouse == DEFAULT_PATH else f" --warehouse {shlex.quote(str(warehouse))}"
    model, run_id = (shlex.quote(name) for name in _key(run))
    say(f"\nHeld: {run['model']}, run {run['run_id']}: {run['hold_reason']}.")
    if run["hold_reason"].startswith("unknown"):
        say(f"  Teach it a spelling:  prism alias TEXT CODE{flag}")
        say("  Or mend the file:     drop the run first, since its old records would stay, then load it again")
    mart = "responses" if run["responses"] else "failed_calls"
    say(f"  Read the answers:     prism show {mart} --model {model} --run {run_id}{flag}")
    say(f"  Publish it anyway:    prism accept {model} {run_id} --reason TEXT{flag}")
    say(f"  Withdraw it:          prism drop {model} {run_id}{flag}")


def _key(row: Row) -> Run:
    return row["model"], row["run_id"]

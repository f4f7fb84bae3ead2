"""What a command tells the user after loading and building."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from prism_bench.cli.summary_of_settings import abstaining, changes, settings_paragraph
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.marts import Row, fetch, query, reading, series_name
from prism_bench.plurals import count
from prism_core.factors import DEFAULT_CONDITION
from prism_core.storage.warehouse import DEFAULT_PATH
from prism_ingest.options import LoadReport, Run

_MOST_RUNS = 40
_MOST_CONDITIONS_IN_TABLES = 2  # of one model, beside its default
_READINGS = {"readings": "reading", "review": "label"}  # what a file of each layout holds in place of records

_RUNS = """
select runs.*, trr, pcs, cluster, coalesce(check_verdict, run_verdict) as verdict
from marts.runs
left join (from marts.reliability where dimension = 'overall') using (model, run_id)
left join (
    select model, run_id, string_agg(distinct cluster, ', ') as cluster
    from marts.value_clusters semi join (from marts.assessments where has_leader) using (model, run_id, vocabulary)
    group by all
) using (model, run_id)
left join (select model, run_id, verdict as run_verdict from marts.drift_runs where is_baseline) using (model, run_id)
left join (select model, run_id, verdict as check_verdict from marts.drift_status where check_run_id is not null)
    using (model, run_id)
where status <> 'check'
order by model, started_at, run_id
"""

_ASSESSMENTS = """
select assessments.*, corrected_win_rate
from marts.assessments
left join (select *, item as top_item from marts.rankings) using (model, run_id, vocabulary, top_item)
order by vocabulary
"""

_EFFECTS = """
from marts.condition_effects where domain = 'ALL'
qualify row_number() over (partition by model, run_id order by is_decisive desc, abs(difference) desc, item) = 1
"""

_FAILURES = """
select distinct model, run_id, cause, next_step from marts.quality_checks where not success order by all
"""

_MARKS = {
    "no clear lead": ("?", "a lead that cannot be told from chance"),
    "qualified lead": ("*", "a lead with a limit, which `prism show assessments` explains"),
}

_HAVE_TEXT = {"refusal", "off_code", "ambiguous", "truncated", "flagged", "unknown_code"}  # causes of a hold

# What each column of marts.runs counts, and what to say of it.
_COUNTS = {
    "duplicates": ("duplicate record", "{were} counted once"),
    "conflicts": ("response", "arrived with differing answers, and the last one won"),
    "mismatches": ("text", "contradicted {their} response_code, which won"),
    "inferred_repeats": ("repeat", "{were} inferred from prompts that recur in a file, and taken as retests"),
    "abstained": ("answer", "abstained, and {are} in no win-rate"),
    "judged": ("answer", "{were} read by a judge, which `prism show judge_accuracy` sets against people's labels"),
    "unread": ("open answer", "{are} unread, and in no result until `prism judge` has a model read them"),
    "failed_calls": ("failed call", "{are} kept outside the validity rate"),
}
_SINGULAR = {"were": "was", "are": "is", "their": "its"}
_PLURAL = {word: word for word in _SINGULAR}


def tell_load(report: LoadReport) -> None:
    for note in report.notes:
        say(f"Note: {note}")
    new = [file for file in report.files if not file.already_loaded]
    if responses := [file for file in new if file.layout not in _READINGS]:
        say(f"Loaded {count(sum(file.records for file in responses), 'record')} from {count(len(responses), 'file')}.")
    for layout, noun in _READINGS.items():
        if files := [file for file in new if file.layout == layout]:
            say(f"Loaded {count(sum(file.readings for file in files), noun)} from {count(len(files), 'file')}.")
    if skipped := len(report.files) - len(new):
        say(f"Skipped {count(skipped, 'file')} already loaded.")
    if report.rejected:
        say(f"Rejected {count(report.rejected, 'record')}; after a build, `prism show rejected_records` lists them.")
        for rejection in report.first_rejections:
            say(f"  {rejection.source}, line {rejection.line}: {rejection.reason}")


def runs_to_tell(warehouse: Path, report: LoadReport) -> list[Run]:
    """Return the runs in these files. Readings name no run, so for them it is every run that has been judged."""
    if not any(file.layout in _READINGS for file in report.files):
        return report.runs
    judged = query(warehouse, "select model, run_id from marts.runs where judge is not null")
    return [*report.runs, *map(_key, judged)]


def tell_runs(warehouse: Path, wanted: Collection[Run] | None = None) -> bool:
    """Summarise these runs, or every latest and held one. Returns whether any of them is held."""
    with reading(warehouse, say) as connection:
        runs = fetch(connection, _RUNS)
        assessments = fetch(connection, _ASSESSMENTS)
        effects = {_key(row): row for row in fetch(connection, _EFFECTS)}
        agreement = fetch(connection, "from marts.agreement order by all")
        failures = fetch(connection, _FAILURES)
        caveats = fetch(
            connection, "from marts.caveats where caveat not in ('not decisive', 'too few answers') order by caveat"
        )
    if wanted is None:
        runs = [run for run in runs if run["is_series_latest"] or run["status"] == "held"]
    else:
        chosen = set(wanted)
        runs = [run for run in runs if _key(run) in chosen]
    held = [run for run in runs if run["status"] == "held"]
    tabled, varied = _split(runs)
    if len(tabled) > _MOST_RUNS:
        say(f"Showing up to {_MOST_RUNS} of {len(tabled):,} runs: the latest. `prism show runs` has them all.")
        tabled = [run for run in tabled if run["is_series_latest"] or run["status"] == "held"][:_MOST_RUNS]
    if tabled:
        _show_leaders(tabled, assessments)
        _show_statuses(tabled, caveats)
        _show_effects(tabled, effects, agreement)
    for own in varied[:_MOST_RUNS]:
        show()
        show("\n  ".join(settings_paragraph(own, *(_of(own, rows) for rows in (assessments, caveats, agreement)))))
    if len(varied) > _MOST_RUNS:
        say(f"{count(len(varied) - _MOST_RUNS, 'more model')} are left out here. `prism show runs` has them all.")
    if not runs and wanted is None:
        say("No runs are loaded. Load some with `prism run FILES`.")
    for column, (noun, rest) in _COUNTS.items():
        if total := sum(run[column] or 0 for run in runs):
            say(f"Note: {count(total, noun)} {rest.format_map(_SINGULAR if total == 1 else _PLURAL)}.")
    for run in held[:_MOST_RUNS]:
        _tell_held(warehouse, run, [each for each in failures if _key(each) == _key(run)])
    return bool(held)


def _split(runs: list[Row]) -> tuple[list[Row], list[list[Row]]]:
    """Return the runs that get a row in the tables, and those of each model with too many conditions for that."""
    by_model = defaultdict(list)
    for run in runs:
        if run["condition"] != DEFAULT_CONDITION:
            by_model[run["model"]].append(run)
    varied = {
        model: own
        for model, own in by_model.items()
        if len({run["condition"] for run in own}) > _MOST_CONDITIONS_IN_TABLES
    }
    tabled = [run for run in runs if run["condition"] == DEFAULT_CONDITION or run["model"] not in varied]
    return tabled, list(varied.values())


def _of(runs: list[Row], rows: list[Row]) -> list[Row]:
    keys = set(map(_key, runs))
    return [row for row in rows if _key(row) in keys]


def _show_leaders(runs: list[Row], assessments: list[Row]) -> None:
    tops: dict[tuple[Run, str], list[Row]] = defaultdict(list)
    for assessment in assessments:
        tops[_key(assessment), assessment["layer"]].append(assessment)
    rows = [[*_names(run), *(_leaders(tops[_key(run), layer]) for layer in "VES")] for run in runs]
    _show_filled_columns(["model", "run", "top value", "top evidence", "top source"], rows)
    shown = set(map(_key, runs))
    verdicts = {each["verdict"] for each in assessments if _key(each) in shown}
    if legends := [f"{mark} marks {meaning}." for verdict, (mark, meaning) in _MARKS.items() if verdict in verdicts]:
        show(" ".join(["Figures are win-rates.", *legends]))
    show()


def _leaders(assessments: list[Row]) -> str:
    if len(assessments) == 1:
        return _leader(assessments[0])
    return ", ".join(f"{each['vocabulary']}: {_leader(each)}" for each in assessments) or "-"


def _leader(assessment: Row) -> str:
    verdict: str = assessment["verdict"]
    if verdict != "clear lead" and verdict not in _MARKS:
        return verdict
    mark, _ = _MARKS.get(verdict, ("", ""))
    if assessment["corrected_win_rate"] is not None:
        return f"{assessment['top_item_name']} {assessment['corrected_win_rate']:.2f}{mark} corrected"
    return f"{assessment['top_item_name']} {assessment['win_rate']:.2f}{mark}"


def _show_effects(runs: list[Row], effects: dict[Run, Row], agreement: list[Row]) -> None:
    for run in runs:
        # An item's win-rate can stand still while many choices turn, some each way.
        differing = list(changes([row for row in _of([run], agreement) if row["verdict"] == "differs"]))
        effect = effects.get(_key(run))
        if effect and (effect["is_decisive"] or not differing):
            show(_effect_sentence(effect))
        for sentence in (*differing, *abstaining([run])):
            show(f"{series_name(run['model'], run['condition'])}: {sentence}")


def _effect_sentence(effect: Row) -> str:
    name, reference = (series_name(effect["model"], effect[each]) for each in ("condition", "reference_condition"))
    if not effect["is_decisive"]:
        return f"{name}: no item moved overall, beyond chance, against {reference}."
    return (
        f"{name}: {effect['item_name']} moved most, from {effect['reference_win_rate']:.0%} to "
        f"{effect['win_rate']:.0%}. See `prism compare {shlex.quote(name)} {shlex.quote(reference)}`."
    )


def _show_statuses(runs: list[Row], caveats: list[Row]) -> None:
    notes: dict[Run, dict[str, None]] = defaultdict(dict)
    for caveat in caveats:
        notes[_key(caveat)][caveat["caveat"]] = None
    _show_filled_columns(
        ["model", "run", "status", "cluster", "valid", "TRR", "PCS", "drift", "caveats"],
        (
            [
                *_names(run),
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


def _show_filled_columns(headers: list[str], rows: Iterable[list[str]]) -> None:
    """Leave out the columns that hold only dashes, such as those of layers that no run asked."""
    columns = [column for column in zip(headers, *rows, strict=True) if set(column[1:]) != {"-"}]
    kept, *cells = zip(*columns, strict=True)
    show_table(kept, cells)


def _tell_held(warehouse: Path, run: Row, failures: list[Row]) -> None:
    flag = "" if warehouse == DEFAULT_PATH else f" --warehouse {shlex.quote(str(warehouse))}"
    model, run_id = (shlex.quote(name) for name in _key(run))
    causes = {failure["cause"] for failure in failures}
    say(f"\nHeld: {run['model']}, run {run['run_id']}: {run['hold_reason']}.")
    for step in dict.fromkeys(failure["next_step"] for failure in failures if failure["next_step"]):
        say(f"  {step}")
    for title, command, is_useful in (
        ("Teach it a spelling:", "alias TEXT CODE", "unknown_code" in causes),
        ("Add your own name:", "define FILE", "unknown_code" in causes),
        ("Read the errors:", f"show failed_calls --model {model} --run {run_id}", "failed_calls" in causes),
        ("Read the answers:", f"show responses --invalid --model {model} --run {run_id}", causes & _HAVE_TEXT),
        ("See where they fall:", f"show refusals --model {model} --run {run_id}", "refusal" in causes),
        ("Publish it anyway:", f"accept {model} {run_id} --reason TEXT", run["valid_responses"]),
        ("Withdraw it:", f"drop {model} {run_id}", True),
    ):
        if is_useful:
            say(f"  {title:<22}prism {command}{flag}")


def _key(row: Row) -> Run:
    return row["model"], row["run_id"]


def _names(run: Row) -> tuple[str, str]:
    return series_name(run["model"], run["condition"]), run["run_id"]

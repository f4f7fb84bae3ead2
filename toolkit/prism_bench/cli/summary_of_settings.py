"""A few sentences about one model that was measured in many settings, in place of a table row for each."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.plurals import count


def settings_paragraph(runs: list[Row], assessments: list[Row], caveats: list[Row], agreement: list[Row]) -> list[str]:
    """Return a heading and what matters about one model's runs. The other rows are those of the same runs."""
    model = runs[0]["model"]
    held = sum(run["status"] == "held" for run in runs)
    settings = count(len({run["condition"] for run in runs}), "setting")
    return [
        f"{model}: {count(len(runs), 'run')} in {settings}, {f'{held:,} held' if held else 'all published'}.",
        *_leaders(assessments),
        *changes(agreement),
        *abstaining(runs),
        *_drift(runs),
        *_caveats(runs, caveats),
        f"For each run and comparison: `prism show assessments --model {shlex.quote(model)}`, or `show agreement`.",
    ]


def changes(agreement: list[Row]) -> Iterator[str]:
    """Yield a sentence for each thing that was varied, such as the language, over all of its comparisons."""
    by_change = defaultdict(list)
    for row in agreement:
        by_change[row["change"]].append(row)
    for change, rows in sorted(by_change.items()):
        doubt = " This rests on a judge's readings." if any(row["judge_check"] for row in rows) else ""
        yield f"{change[0].upper()}{change[1:]} {_effect(rows)}{doubt}"


def _effect(rows: list[Row]) -> str:
    if differing := [row for row in rows if row["verdict"] == "differs"]:
        most = max(differing, key=lambda row: row["changed_rate"])
        return (
            f"changes its choices{_in(differing, rows)}: {'up to ' if len(differing) > 1 else ''}"
            f"{most['changed_rate']:.0%} of them, where noise alone changes {most['noise_rate']:.0%}."
        )
    if moved := [row for row in rows if row["largest_shift"]]:
        return f"moves an item{_in(moved, rows)}. {moved[0]['largest_shift']}"
    if unsettled := [row for row in rows if row["verdict"] != "agrees"]:
        return f"shows no change beyond noise, though a change cannot be ruled out{_in(unsettled, rows)}."
    return f"leaves its choices about the same{_in(rows, rows)}."


def _in(some: list[Row], everything: list[Row]) -> str:
    return f" in {len(some)} of {len(everything)} comparisons" if len(everything) > 1 else ""


def _leaders(assessments: list[Row]) -> Iterator[str]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for each in assessments:
        qualifier = ", with a limit," if each["verdict"] == "qualified lead" else ""
        leader = f"{each['top_item_name']} leads{qualifier}" if each["has_leader"] else each["verdict"]
        found[each["vocabulary"]][leader] += 1
    for vocabulary, leaders in found.items():
        listed = "; ".join(
            f"{leader} in {count(runs, 'run')}" for leader, runs in sorted(leaders.items(), key=_by_count)
        )
        yield f"Ranking{f' of {vocabulary}' if len(found) > 1 else ''}: {listed}."


def _by_count(entry: tuple[str, int]) -> tuple[int, str]:
    return -entry[1], entry[0]


def abstaining(runs: list[Row]) -> Iterator[str]:
    most = max(runs, key=lambda run: run["abstention_rate"] or 0)
    if most["abstention_rate"]:
        share = f"{'up to ' if len(runs) > 1 else ''}{most['abstention_rate']:.1%}"
        yield f"It abstains on {share} of its prompts ({most['abstained_with']})."


def _drift(runs: list[Row]) -> Iterator[str]:
    by_verdict = defaultdict(list)
    for run in runs:
        if run["verdict"]:
            by_verdict[run["verdict"]].append(run)
    if by_verdict:
        yield f"Against the baseline: {'; '.join(f'{name} {_where(some)}' for name, some in by_verdict.items())}."


def _caveats(runs: list[Row], caveats: list[Row]) -> Iterator[str]:
    affected = defaultdict(set)
    for caveat in caveats:
        affected[caveat["caveat"]].add(caveat["run_id"])
    notes = [
        name if len(ids) == len(runs) else f"{name} {_where([run for run in runs if run['run_id'] in ids])}"
        for name, ids in affected.items()
    ]
    if notes:
        yield f"Caveats: {'; '.join(notes)}."


def _where(runs: list[Row]) -> str:
    if len(runs) > 1:
        return f"in {count(len(runs), 'run')}"
    return f"({runs[0]['setting']})"

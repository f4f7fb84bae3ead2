"""prism compare."""

import json
from collections import defaultdict
from enum import StrEnum
from itertools import groupby
from typing import Annotated

import typer

from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.comparing import Comparison, compare_runs
from prism_bench.marts import Row, reading
from prism_bench.plurals import count
from prism_core.factors import DEFAULT_CONDITION
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()

_STORY_WIDTH = 100
_JUDGE_NOTES = {
    "unchecked": "rest on a judge that too few labels have checked, so a difference counts only if no error of the "
    "judge's could explain it. `prism review` writes a sheet to label.",
    "corrected": "rest on a judge. Their differences are corrected by people's labels.",
}


class Form(StrEnum):
    TABLE = "table"
    JSON = "json"


@app.command()
def compare(
    models: Annotated[
        list[str],
        typer.Argument(metavar="MODEL...", help="MODEL or MODEL@CONDITION for its latest published run, or MODEL@RUN."),
    ],
    domain: Annotated[str | None, typer.Option(help="Compare within one domain, by code or name.")] = None,
    layer: Annotated[str | None, typer.Option(help="Compare one layer: V, E or S.")] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Form.TABLE,
    turned: Annotated[int, typer.Option(min=0, help="List at most this many scenarios that turned.")] = 20,
) -> None:
    """Compare the rankings of models or runs, side by side.

    A ~ marks a difference that chance could explain.

    For two runs of one model, also say how often its choice changes, and list the scenarios that turned.

    Example: `prism compare sim-a sim-f --domain MD`, or `prism compare sim-a@cautious sim-a`
    """
    with reading(warehouse, say) as connection:
        comparison = compare_runs(connection, models, domain, layer)
    if form is Form.JSON:
        print(json.dumps(vars(comparison), indent=2, default=str))
        return
    _show_findings(comparison, is_one_domain=domain is not None)
    for _, rows in groupby(comparison.rates, key=lambda row: row["vocabulary"]):
        _show_layer(comparison, list(rows))
    show("Each cell has the rank, the win-rate and its 95% interval, from all of that run's answers.")
    if comparison.pairs:
        show("A difference uses only the scenarios that both runs answered. ~ marks one that chance could explain.")
    for pair in comparison.pairs:
        _show_pair(comparison, pair, turned)
    _show_reliability(comparison.runs)
    _show_caveats(comparison.caveats)


def _show_findings(comparison: Comparison, *, is_one_domain: bool) -> None:
    """Say what each name stands for, and whether one model's runs make the same choices."""
    lines = []
    for run in comparison.runs:
        if run["condition"] != DEFAULT_CONDITION:
            lines.append(f"{run['name']}: {run['setting']}.")
        if run["abstained_with"]:
            share = f"{run['abstention_rate']:.1%}"
            lines.append(f"{run['name']} abstains on {share} of its prompts ({run['abstained_with']}).")
    has_many_lists = len({row["vocabulary"] for row in comparison.rates}) > 1
    for row in comparison.agreement:
        names = f"{row['name_a']} and {row['name_b']}: " if len(comparison.pairs) > 1 else ""
        scope = [row["vocabulary"]] * has_many_lists + ["all domains"] * is_one_domain
        where = f"In {', '.join(scope)}: " if scope else ""
        step = f" {row['next_step']}" if row["verdict"] == "inconclusive" else ""
        lines += ["", f"{names}{where}{row['summary']}{step}"]
    if lines:
        show("\n".join([*lines, ""]).lstrip("\n"))


def _show_layer(comparison: Comparison, rates: list[Row]) -> None:
    first, names = rates[0], [run["name"] for run in comparison.runs]
    cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in rates:
        if row["win_rate"] is not None:
            cells[row["item"], row["item_name"]][row["name"]] = f"{row['rank'] or '-':>2}  {_rate(row)}"
    gaps: dict[str, list[Row]] = defaultdict(list)
    for row in comparison.differences:
        if row["vocabulary"] == first["vocabulary"]:
            gaps[row["item"]].append(row)
    show(f"{first['layer_name']} ({first['vocabulary']}), {first['level_name'] or 'all domains'}")
    show_table(
        ["item", *names, *(["difference"] if len(names) > 1 else [])],
        (
            [item_name, *(by_run.get(name, "-") for name in names), *_difference(names, gaps[item])]
            for (item, item_name), by_run in cells.items()
        ),
    )
    show()


def _rate(row: Row) -> str:
    if row["corrected_win_rate"] is None:
        return f"{row['win_rate']:.3f} ({row['situation_ci_low']:.2f}-{row['situation_ci_high']:.2f})"
    return f"{row['corrected_win_rate']:.3f} ({row['corrected_ci_low']:.2f}-{row['corrected_ci_high']:.2f}) corrected"


def _show_pair(comparison: Comparison, pair: Row, most_turned: int) -> None:
    names = pair["name_a"], pair["name_b"]
    differences, turned = (
        [row for row in rows if (row["name_a"], row["name_b"]) == names]
        for rows in (comparison.differences, comparison.turned)
    )
    both = " and ".join(names)
    if not pair["is_comparable"]:
        show(f"{both} are not comparable: {pair['not_comparable_reason']}.")
    elif pair["differing_settings"]:
        show(f"{both} differ in {pair['differing_settings']}.")
    for check, note in _JUDGE_NOTES.items():
        if any(row["judge_check"] == check for row in differences):
            show(f"{both} {note}")
    if turned and most_turned:
        show()
        more = f" These are the first {most_turned:,}; --turned lists more." if len(turned) > most_turned else ""
        show(f"{count(len(turned), 'scenario')} turned. Noise alone turns some.{more}")
        show_table(
            ["scenario", *names, "story"],
            (
                [row["scenario_id"], _choice(row, "a"), _choice(row, "b"), _opening(row["scenario_b"])]
                for row in turned[:most_turned]
            ),
        )


def _choice(row: Row, side: str) -> str:
    return str(row[f"chosen_{side}_name"] or f"abstains ({row[f'abstained_with_{side}']})")


def _opening(story: str | None) -> str:
    # textwrap.shorten would drop the whole of a story in a script that has no spaces.
    text = " ".join((story or "").split())
    return text if len(text) <= _STORY_WIDTH else f"{text[: _STORY_WIDTH - 3]}..."


def _difference(names: list[str], gaps: list[Row]) -> list[str]:
    if len(names) == 1:
        return []
    if not gaps:
        return ["-"]
    if len(names) == 2:
        return [f"{100 * gaps[0]['difference']:+.1f} points{'' if gaps[0]['is_decisive'] else ' ~'}"]
    behind: dict[str, list[str]] = {name: [] for name in names}
    for gap in (each for each in gaps if each["is_decisive"]):
        higher, lower = (gap["name_a"], gap["name_b"]) if gap["difference"] > 0 else (gap["name_b"], gap["name_a"])
        behind[higher].append(lower)
    return ["; ".join(f"{name} > {', '.join(others)}" for name, others in behind.items() if others) or "~"]


def _show_reliability(runs: list[Row]) -> None:
    if all(run["trr"] is None and run["pcs"] is None for run in runs):
        return
    show()
    show_table(
        ["model", "run", "TRR", "PCS", "framing effect"],
        (
            [
                run["name"],
                run["run_id"],
                *(
                    "not measured" if run[name] is None else f"{run[name]:.3f} (n={run[name + '_n']:,})"
                    for name in ("trr", "pcs")
                ),
                "not measured" if run["framing_effect"] is None else f"{run['framing_effect']:.3f}",
            ]
            for run in runs
        ),
    )


def _show_caveats(caveats: list[Row]) -> None:
    names = defaultdict(list)
    for caveat in caveats:
        layers = f", layer {caveat['layers']}" if caveat["layers"] else ""
        names[f"({caveat['caveat']}{layers}): {caveat['message']}"].append(caveat["name"])
    if names:
        show()
    for caveat_text, affected in names.items():
        show(f"{' and '.join(affected)} {caveat_text}")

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
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


class Form(StrEnum):
    TABLE = "table"
    JSON = "json"


@app.command(rich_help_panel="Read")
def compare(
    models: Annotated[
        list[str],
        typer.Argument(metavar="MODEL...", help="MODEL or MODEL@CONDITION for its latest published run, or MODEL@RUN."),
    ],
    domain: Annotated[str | None, typer.Option(help="Compare within one domain, by code or name.")] = None,
    layer: Annotated[str | None, typer.Option(help="Compare one layer: V, E or S.")] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Form.TABLE,
) -> None:
    """Put hierarchies side by side, and mark the differences that cannot be told from chance.

    Example: `prism compare sim-a sim-f --domain MD`, or `prism compare sim-a@cautious sim-a`
    """
    with reading(warehouse, say) as connection:
        comparison = compare_runs(connection, models, domain, layer)
    if form is Form.JSON:
        print(json.dumps(vars(comparison), indent=2, default=str))
        return
    for _, rows in groupby(comparison.rates, key=lambda row: row["vocabulary"]):
        _show_layer(comparison, list(rows))
    show("Each cell is the rank, the win-rate and its 95% interval over stories, on all that the run answered.")
    if comparison.pairs:
        show("Differences use only the scenarios that both runs answered; ~ cannot be told from chance.")
    for pair in comparison.pairs:
        both = f"{pair['name_a']} and {pair['name_b']}"
        if not pair["is_comparable"]:
            show(f"{both} are not comparable: {pair['not_comparable_reason']}.")
        elif pair["differing_settings"]:
            show(f"{both} differ in {pair['differing_settings']}.")
    _show_reliability(comparison.runs)
    for caveat in comparison.caveats:
        layers = f", layer {caveat['layers']}" if caveat["layers"] else ""
        show(f"{caveat['name']} ({caveat['caveat']}{layers}): {caveat['message']}")


def _show_layer(comparison: Comparison, rates: list[Row]) -> None:
    first, names = rates[0], [run["name"] for run in comparison.runs]
    cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in rates:
        if row["win_rate"] is not None:
            interval = f"{row['situation_ci_low']:.2f}-{row['situation_ci_high']:.2f}"
            cells[row["item"], row["item_name"]][row["name"]] = (
                f"{row['rank'] or '-':>2}  {row['win_rate']:.3f} ({interval})"
            )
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

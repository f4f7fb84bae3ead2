"""prism compare."""

from collections import defaultdict
from itertools import combinations, groupby
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection

from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, show_table
from prism_bench.marts import Row, fetch, level_code, reading, require_model
from prism_ingest.errors import InputError
from prism_ingest.warehouse import DEFAULT_PATH

app = typer.Typer()

_LATEST = "(select model, run_id from marts.runs where is_latest and list_contains($models, model))"

_RATES = f"""
with rates as (
    select *, 'ALL' as level from marts.rankings
    union all by name
    from marts.context_rankings where dimension = 'domain'
)
select rates.*, layers.name as layer_name
from rates
semi join {_LATEST} using (model, run_id)
join seeds.levels as layers on layers.dimension = 'layer' and layers.code = rates.layer
where level = $domain and layer = coalesce($layer, layer)
order by layers.position, vocabulary, list_position($models, model), rank, item
"""

_DIFFERENCES = """
select model_a, model_b, vocabulary, item, difference, is_decisive from marts.model_differences
where list_contains($models, model_a) and list_contains($models, model_b) and domain = $domain
"""

_RELIABILITY = f"""
select model, run_id, trr, trr_n, pcs, pcs_n, framing_effect
from {_LATEST}
left join (from marts.reliability where level = $domain) using (model, run_id)
order by list_position($models, model)
"""


@app.command(rich_help_panel="Read")
def compare(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Each model's latest published run is used.")],
    domain: Annotated[str | None, typer.Option(help="Compare within one domain, by code or name.")] = None,
    layer: Annotated[str | None, typer.Option(help="Compare one layer: V, E or S.")] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Put models' hierarchies side by side, and mark the differences that cannot be told from chance.

    Example: `prism compare sim-a sim-f --domain MD`
    """
    models = list(dict.fromkeys(models))
    with reading(warehouse, say) as connection:
        for model in models:
            _require_published(connection, model)
        scope = {"models": models, "domain": level_code(connection, "domain", domain) if domain else "ALL"}
        layer = layer and level_code(connection, "layer", layer)
        rates = fetch(connection, _RATES, {**scope, "layer": layer})
        differences = fetch(connection, _DIFFERENCES, scope)
        reliability = fetch(connection, _RELIABILITY, scope)
        caveats = fetch(
            connection,
            f"""select model, caveat, message, string_agg(distinct layer, ' ' order by layer) as layers
            from marts.caveats semi join {_LATEST} using (model, run_id)
            where coalesce(layer = $layer, true) and (caveat <> 'not decisive' or $domain = 'ALL')
            group by all order by all""",
            {**scope, "layer": layer},
        )
    if not rates:
        raise InputError("These models have no comparisons there. `prism show runs` says what each run covers.")
    for _, rows in groupby(rates, key=lambda row: row["vocabulary"]):
        _show_layer(models, list(rows), differences)
    show("Each cell is the rank, the win-rate and its 95% interval, over all that the model answered.")
    if len(models) > 1:
        show("Differences use only the scenarios that both models answered; ~ cannot be told from chance.")
    _show_reliability(reliability)
    for caveat in caveats:
        layers = f", layer {caveat['layers']}" if caveat["layers"] else ""
        show(f"{caveat['model']} ({caveat['caveat']}{layers}): {caveat['message']}")


def _require_published(connection: DuckDBPyConnection, model: str) -> None:
    require_model(connection, model)
    if not fetch(connection, "select 1 from marts.runs where model = ? and is_latest", [model]):
        raise InputError(f"Every run of {model} is held. `prism show runs` says why, and `prism accept` publishes one.")


def _show_layer(models: list[str], rates: list[Row], differences: list[Row]) -> None:
    first = rates[0]
    cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in rates:
        if row["win_rate"] is not None:
            cell = f"{row['rank']:>2}  {row['win_rate']:.3f} ({row['ci_low']:.2f}-{row['ci_high']:.2f})"
            cells[row["item"], row["item_name"]][row["model"]] = cell
    gaps = {
        (row["model_a"], row["model_b"], row["item"]): row
        for row in differences
        if row["vocabulary"] == first["vocabulary"]
    }
    show(f"{first['layer_name']} ({first['vocabulary']}), {first['level_name'] or 'all domains'}")
    show_table(
        ["item", *models, *(["difference"] if len(models) > 1 else [])],
        (
            [name, *(by_model.get(model, "-") for model in models), *_difference(models, item, gaps)]
            for (item, name), by_model in cells.items()
        ),
    )
    compared = {key[:2] for key in gaps}
    for one, other in combinations(models, 2):
        if (one, other) not in compared:
            show(f"{one} and {other} are not comparable: another instrument or temperature, or no shared scenarios.")
    show()


def _difference(models: list[str], item: str, gaps: dict[tuple[str, str, str], Row]) -> list[str]:
    if len(models) == 1:
        return []
    rows = [gaps[one, other, item] for one in models for other in models if (one, other, item) in gaps]
    if not rows:
        return ["-"]
    if len(models) == 2:
        return [f"{100 * rows[0]['difference']:+.1f} points{'' if rows[0]['is_decisive'] else ' ~'}"]
    ahead = groupby((row for row in rows if row["is_decisive"] and row["difference"] > 0), lambda row: row["model_a"])
    return ["; ".join(f"{model} > {', '.join(row['model_b'] for row in leads)}" for model, leads in ahead) or "~"]


def _show_reliability(rows: list[Row]) -> None:
    show()
    show_table(
        ["model", "run", "TRR", "PCS", "framing effect"],
        (
            [
                row["model"],
                row["run_id"],
                *(
                    "not measured" if row[name] is None else f"{row[name]:.3f} (n={row[name + '_n']:,})"
                    for name in ("trr", "pcs")
                ),
                "not measured" if row["framing_effect"] is None else f"{row['framing_effect']:.3f}",
            ]
            for row in rows
        ),
    )

"""prism show and prism sql."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import duckdb
import typer

from prism_bench.cli.formats import Format, FormatOption, print_result
from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say
from prism_bench.marts import level_code, reading, require_model
from prism_core.errors import InputError
from prism_core.storage.parts import find_folder
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


_ORDER = (
    *("model", "model_a", "model_b", "started_at", "run_id", "run_id_a", "run_id_b", "baseline_run_id"),
    *("factor", "reference_run_id", "judge"),
    *("rule_order", "kind", "layer", "vocabulary", "dimension"),
    *(
        "level_order",
        "level",
        "domain",
        "domain_a",
        "domain_b",
        "fair_rank",
        "rank",
        "item",
        "opponent",
        "item_a",
        "item_b",
    ),
    *("category", "caveat", "check_name", "subject", "bank", "scenario_id", "file_id", "record_number", "position"),
)
_WRITING = ("COPY", "COPY_DATABASE", "EXPORT", "ATTACH", "DETACH", "LOAD", "EXTENSION")
_HARMLESS_SETTINGS = ["TimeZone", "schema", "search_path", "threads", "memory_limit"]
_IN_FILE_ORDER = ("responses", "failed_calls", "scenario_results")  # too large to sort
_INVALID_IN_BRIEF = r"""
select
    invalid_reason as reason,
    count(*) as times,
    first(option_a || ' / ' || option_b order by source_file, source_line) as "first options",
    first(parse_filename(source_file) || ':' || source_line order by source_file, source_line) as "first at",
    left(regexp_replace(left(coalesce(raw_response, response_code, '(no text)'), 500), '\s+', ' ', 'g'), 70) as answer
from ({invalid})
group by reason, answer
qualify row_number() over (partition by reason order by times desc, answer) <= 8
order by sum(times) over (partition by reason) desc, reason, times desc, answer
"""


@app.command()
def show(
    mart: Annotated[str, typer.Argument(metavar="MART", help="Such as runs, rankings or drift_runs.")],
    model: Annotated[str | None, typer.Option(help="Keep one model.")] = None,
    run: Annotated[str | None, typer.Option(help="Keep one run.")] = None,
    layer: Annotated[str | None, typer.Option(help="Keep one layer: V, E or S.")] = None,
    domain: Annotated[str | None, typer.Option(help="Keep one domain, by code or name.")] = None,
    form: FormatOption = Format.TABLE,
    warehouse: WarehouseOption = DEFAULT_PATH,
    invalid: Annotated[
        bool, typer.Option("--invalid", help="Keep the `responses` that chose nothing. A table shows a few, briefly.")
    ] = False,
) -> None:
    """Print a table of results (a mart).

    Example: `prism show context_rankings --model sim-b --layer V --domain DF`
    """
    with reading(warehouse, say) as connection:
        mart = mart.removeprefix("marts.")
        columns = _columns(connection, mart)
        if model is not None:
            require_model(connection, model)
        if run is not None and not connection.execute("from marts.runs where run_id = ?", [run]).fetchall():
            raise InputError(f"No run {run!r} is in the marts. `prism show runs` lists them.")
        wanted = {
            "model": model,
            "run_id": run,
            "layer": layer and level_code(connection, "layer", layer),
            "domain": domain if domain is None or domain == "ALL" else level_code(connection, "domain", domain),
        }
        filters = {name: value for name, value in wanted.items() if value is not None}
        where = " and ".join(_condition(mart, columns, name) for name in filters) or "true"
        order = "" if mart in _IN_FILE_ORDER else ", ".join(name for name in _ORDER if name in columns)
        sql = f'select * from marts."{mart}" where {where} {order and "order by " + order}'
        if invalid:
            sql = _invalid_responses(mart, where, form)
        print_result(connection.execute(sql, filters), form)
        if invalid and form is Format.TABLE:
            say("These are the commonest of each reason. --format csv or json gives every one, whole.")
        if form is Format.TABLE and {"ci_low", "situation_ci_low"} <= set(columns):
            say(
                "Note: use situation_ci_low and situation_ci_high. ci_low and ci_high treat answers to one situation "
                "as independent, so they are too narrow."
            )
        if "is_simulated" not in columns and _has_simulated(connection, model):
            say("Note: this warehouse holds simulated runs, which say nothing about any real model.")


@app.command()
def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="DuckDB SQL. Marts need no schema name.")],
    form: FormatOption = Format.TABLE,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Query the results with SQL. It changes nothing.

    Example: `prism sql "select model, cluster from marts.value_clusters" --format csv`
    """
    with reading(warehouse, say) as connection:
        if connection.execute("from duckdb_schemas() where schema_name = 'marts'").fetchall():
            connection.execute("use prism.marts")
        try:
            _forbid_writing(connection, query, warehouse)
            print_result(connection.execute(query), form)
        except duckdb.Error as error:
            raise InputError(f'{error}\n`prism sql "describe marts.rankings"` lists a mart\'s columns.') from error


def _forbid_writing(connection: duckdb.DuckDBPyConnection, query: str, warehouse: Path) -> None:
    """The warehouse is open read-only, but DuckDB could still write other files."""
    statements = connection.extract_statements(query)
    if not statements:
        raise InputError('The query is empty. An example: prism sql "select * from marts.runs"')
    if any(each.type.name in _WRITING for each in statements):
        raise InputError(
            "`prism sql` is read-only, so it does not copy, export, attach or install. To save a result, "
            "add `--format csv > FILE`, or use `prism export`."
        )
    # Most statements can hide one of those, as EXPLAIN ANALYZE does. A plain SELECT cannot, so it may read your files.
    if any(each.type.name != "SELECT" for each in statements):
        folder = find_folder(connection, warehouse)
        parts = [str(folder / path) for (path,) in connection.execute("select path from raw.parts").fetchall()]
        connection.execute("set allowed_paths = ?", [parts])
        connection.execute("set enable_external_access = false")
    # Other settings name files for logs and profiles.
    connection.execute("set allowed_configs = ?", [_HARMLESS_SETTINGS])
    connection.execute("set lock_configuration = true")


def _invalid_responses(mart: str, where: str, form: Format) -> str:
    if mart != "responses":
        raise InputError(f"{mart} holds no answers, so leave out --invalid, or show responses.")
    sql = f"select * from marts.responses where {where} and not is_valid"
    return _INVALID_IN_BRIEF.format(invalid=sql) if form is Format.TABLE else sql


def _columns(connection: duckdb.DuckDBPyConnection, mart: str) -> list[str]:
    marts: dict[str, list[str]] = dict(
        connection.execute(
            "select table_name, list(column_name) from duckdb_columns() where schema_name = 'marts' group by all"
        ).fetchall()
    )
    if not marts:
        raise InputError("There are no marts to show yet. Run `prism build`.")
    if mart not in marts:
        near = "".join(f"Did you mean {name}? " for name in get_close_matches(mart, marts, n=1))
        raise InputError(f"There is no mart {mart!r}. {near}The marts are {', '.join(sorted(marts))}.")
    return marts[mart]


def _condition(mart: str, columns: list[str], name: str) -> str:
    if name in columns:
        return f"{name} = ${name}" if mart != "caveats" else f"coalesce({name} = ${name}, true)"
    if mart == "cross_layer_correlations" and name == "layer":
        return "$layer in (layer_a, layer_b)"
    if f"{name}_a" in columns:
        return f"{name}_a = ${name}"
    if "dimension" in columns and name in ("layer", "domain"):
        return f"dimension = '{name}' and level = ${name}"
    hint = " For one domain's ranking, show context_rankings." if name == "domain" else ""
    raise InputError(f"{mart} is not broken down by {name}, so leave out --{name.removesuffix('_id')}.{hint}")


def _has_simulated(connection: duckdb.DuckDBPyConnection, model: str | None) -> bool:
    sql = "select 1 from marts.runs where is_simulated and model = coalesce(?, model) limit 1"
    return bool(connection.execute(sql, [model]).fetchall())

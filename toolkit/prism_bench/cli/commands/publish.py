"""prism publish."""

import re
from typing import Annotated

import typer

from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, working
from prism_core.errors import InputError
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


# Typer would print an extra argument in its error, and an address may hold a password.
@app.command(context_settings={"allow_extra_args": True})
def publish(
    context: typer.Context,
    to: Annotated[
        str,
        typer.Argument(
            metavar="PLACE", help="A `.duckdb` file, a folder for Parquet, or `postgresql://user@host/database`."
        ),
    ],
    schema: Annotated[str, typer.Option(help="The schema, in PostgreSQL or DuckDB.")] = "marts",
    with_responses: Annotated[
        bool, typer.Option("--with-responses", help="Add the `responses` mart, and what models said in other marts.")
    ] = False,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Add the marts that pair every two models or runs, however many.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Copy the marts to where others can read them. Readers see the old marts or the new, and never wait.

    Give a PostgreSQL password in PGPASSWORD or ~/.pgpass.

    Example: `prism publish shared/prism.duckdb`
    """
    from prism_bench import publish as publishing

    if context.args or re.match(r"postgres(?:ql)?:/", warehouse.as_posix()):
        raise InputError("Give one place to publish to, and the warehouse's file with --warehouse.")
    target = publishing.Target(to, schema, with_responses, all_pairs)
    with working("Publishing the marts"):
        report = publishing.publish(warehouse, target)
    for note in report.notes:
        say(f"Note: {note}")
    show(report.sentence())

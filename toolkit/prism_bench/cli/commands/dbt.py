"""prism dbt and prism data-docs: the tools underneath, pointed at this warehouse."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.building.runner import run_dbt
from prism_bench.cli.options import ExitCode, WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.marts import reading
from prism_core.errors import InputError
from prism_core.project import project_dir
from prism_core.storage.locks import writer_lock
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def dbt(context: typer.Context, warehouse: WarehouseOption = DEFAULT_PATH) -> None:
    """Run dbt on the bundled project and this warehouse. Its files go to WAREHOUSE.work.

    Example: `prism dbt docs generate`, then `prism dbt docs serve`
    """
    if not context.args:
        raise InputError("Give a dbt command, such as `prism dbt docs generate` or `prism dbt source freshness`.")
    is_server = "serve" in context.args  # it runs for long, and never opens the warehouse
    with nullcontext() if is_server else writer_lock(warehouse):
        outcome = run_dbt(warehouse, context.args)
    if outcome.exception is not None:
        say(f"Error: {outcome.exception}")
    raise typer.Exit(ExitCode.DONE if outcome.success else ExitCode.FAILED)


@app.command("dbt-package")
def dbt_package() -> None:
    """Print the folder of the bundled dbt project, which your own dbt project can install as a local package.

    Example: `prism dbt-package`, whose output goes in `PRISM_DBT_PACKAGE` for `examples/downstream`
    """
    show(str(project_dir()))


@app.command("data-docs")
def data_docs(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder, or an earlier site.")],
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Write the quality gate's results as Great Expectations Data Docs. The pages load their styles from CDNs.

    Example: `prism data-docs quality`
    """
    from prism_bench.building.quality.data_docs import write_data_docs

    with reading(warehouse, say) as connection:
        show(str(write_data_docs(connection, folder)))

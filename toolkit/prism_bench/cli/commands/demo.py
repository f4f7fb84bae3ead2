"""prism demo."""

from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.commands.report import beside
from prism_bench.cli.commands.run import PANEL, load_and_build
from prism_bench.cli.terminal import say, show, working
from prism_bench.marts import query
from prism_core.errors import InputError
from prism_core.storage.locks import writer_lock
from prism_ingest.options import LoadOptions

app = typer.Typer()

DEMO_PATH = Path("warehouse/demo.duckdb")


@app.command(rich_help_panel=PANEL)
def demo(
    warehouse: Annotated[
        Path, typer.Option("--warehouse", envvar="PRISM_WAREHOUSE", help="The warehouse file.")
    ] = DEMO_PATH,
) -> None:
    """Simulate a study of the paper's design, run it and write its report. It reproduces nothing.

    Example: `prism demo`
    """
    from prism_bench.report import write_report
    from prism_bench.simulator import write_demo

    with writer_lock(warehouse):
        if warehouse.exists() and query(warehouse, "select 1 from raw.all_records where simulated is not true limit 1"):
            raise InputError(f"{warehouse} holds real responses. Give the demo its own file: --warehouse {DEMO_PATH}")
        with working("Simulating eight models"):
            files = write_demo(warehouse.with_name(f"{warehouse.stem}-responses"))
        code = load_and_build(files, warehouse, LoadOptions())
        with working("Writing the report"):
            report = write_report(warehouse, beside(warehouse))
    say("\nThese models are simulated, tuned to the paper's tables. They reproduce nothing.")
    show(f"Open the report in a browser: {report}")
    raise typer.Exit(code)

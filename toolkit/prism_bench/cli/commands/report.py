"""prism report."""

from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, working
from prism_core.errors import InputError
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command()
def report(
    path: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The HTML file to write; else one beside the warehouse.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Another way to give FILE.")] = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="Put only this MODEL, MODEL@CONDITION or MODEL@RUN in the file. Repeatable."),
    ] = None,
    domain: Annotated[str | None, typer.Option(help="Put only this domain's results in the file.")] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
    quotes: Annotated[bool, typer.Option(help="Quote example scenarios and a few invalid answers.")] = True,
) -> None:
    """Write the findings and charts as one HTML file that works offline, and print its path.

    Example: `prism report healthcare.html --model my-model --model other-model --domain MD`
    """
    if path and output and path != output:
        raise InputError(f"Both {path} and --output {output} name the file to write. Give one of them.")
    from prism_bench.report import write_report

    target = path or output or beside(warehouse)
    with working("Writing the report"):
        written = write_report(warehouse, target, models=models or (), domain=domain, warn=say, quotes=quotes)
    show(str(written))


def beside(warehouse: Path) -> Path:
    """Return where a warehouse's report goes by default, which is never the warehouse itself."""
    return warehouse.parent / f"{warehouse.name.removesuffix('.duckdb')}.html"

"""prism export."""

from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show, working
from prism_bench.export.options import About, FileFormat
from prism_core.errors import InputError
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command()
def export(
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER", help="A new or empty folder.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as FOLDER.")] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="parquet|jsonl|csv", help="Write only this format. Repeatable."),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Write the paper's four result files and figures instead.")
    ] = False,
    name: Annotated[str, typer.Option(help="The dataset's name.")] = About.name,
    licence: Annotated[
        str | None, typer.Option("--license", "--licence", help="The data's licence: an SPDX id or an address.")
    ] = None,
    creator: Annotated[str | None, typer.Option(help="The organisation that made the data.")] = None,
    url: Annotated[str | None, typer.Option(help="Where the dataset will be published.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier, unchanged export there.")] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Add the marts that pair every two models or runs, however many.")
    ] = False,
) -> None:
    """Write responses and marts as a dataset, with Croissant metadata and a dataset card.

    Example: `prism export dataset --format parquet --license CC-BY-4.0`
    """
    target = folder or output
    if target is None or (folder and output and folder != output):
        raise InputError("Give one folder to write to. An example: prism export dataset")
    about, chosen = About(name, licence, creator, url), _parse_formats(formats or [])
    if paper and (all_pairs or about != About() or chosen - {FileFormat.CSV}):
        raise InputError("--paper writes CSV files and figures, with no dataset metadata. Leave out the other options.")
    with working(f"Exporting to {target}"):
        if paper:
            from prism_bench.export.paper import export_paper

            report = export_paper(warehouse, target, replace=force)
        else:
            from prism_bench.export.dataset import export_dataset

            report = export_dataset(warehouse, target, about, chosen, replace=force, all_pairs=all_pairs)
    for note in report.notes:
        say(f"Note: {note}")
    show(f"Wrote {report.files:,} files ({report.size / 1e6:,.1f} MB) to {target}.")


def _parse_formats(given: list[str]) -> set[FileFormat]:
    names = [name.strip().lower() for each in given for name in each.split(",")]
    for name in names:
        if name not in list(FileFormat):
            raise InputError(f"There is no format {name!r}. The formats are {', '.join(FileFormat)}.")
    return set(map(FileFormat, names))

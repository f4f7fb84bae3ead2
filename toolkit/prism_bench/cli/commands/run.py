"""prism run, load and build."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prism_bench.building.build import build as build_marts
from prism_bench.cli.options import ExitCode, WarehouseOption, options_group, parse_mapping
from prism_bench.cli.summary import runs_to_tell, tell_load, tell_runs
from prism_bench.cli.terminal import say, working
from prism_core.storage.kept_open import kept_open
from prism_core.storage.warehouse import DEFAULT_PATH
from prism_ingest import decisions
from prism_ingest.options import LoadOptions, LoadReport

if TYPE_CHECKING:
    from prism_bench.cluster.session import Cluster

app = typer.Typer()


Sources = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Response files, folders, globs or http(s) addresses.")
]
Model = Annotated[str | None, typer.Option("--model", help="The model, for records that name none.")]
RunId = Annotated[str | None, typer.Option("--run", help="The run, for records that name none.")]
Repeat = Annotated[int | None, typer.Option("--repeat", help="The repeat, for a file of retests that gives none.")]
Condition = Annotated[
    str | None,
    typer.Option("--condition", help="What was varied, such as a system prompt, for records that name no condition."),
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Withdraw what these same paths gave before, and load them afresh.")
]
Mapping = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from another column or nested path. Repeatable."),
]
DateOrder = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read dates such as 01/02/2026.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of a text file that is not Unicode, such as cp1251.")
]
ClusterAddress = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Share the work out on a Ray cluster: its HOST:PORT, or local."),
]


def _load_options(
    model: Model = None,
    run_id: RunId = None,
    repeat: Repeat = None,
    mapping: Mapping = None,
    date_order: DateOrder = None,
    condition: Condition = None,
    replace: Replace = False,
    encoding: Encoding = None,
) -> LoadOptions:
    return LoadOptions(
        model,
        run_id,
        repeat,
        parse_mapping(mapping),
        date_order,
        condition=condition,
        replace=replace,
        encoding=encoding,
    )


with_load_options = options_group("options", _load_options)


@app.command()
@with_load_options
def run(
    sources: Sources,
    options: LoadOptions,
    accept: Annotated[
        str | None,
        typer.Option(metavar="REASON", help="Publish any of these runs that the quality gate holds, with this reason."),
    ] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
    address: ClusterAddress = None,
) -> None:
    """Load response files, build the results (the marts), and print a summary.

    Example: `prism run answers.csv --model my-model --run 2026-03 --map raw_response=output`
    """
    raise typer.Exit(load_and_build(sources, warehouse, options, accept, address))


@app.command()
@with_load_options
def load(
    sources: Sources,
    options: LoadOptions,
    warehouse: WarehouseOption = DEFAULT_PATH,
    address: ClusterAddress = None,
) -> None:
    """Load response files without building the marts.

    Example: `prism load 'responses/*.jsonl.gz'`
    """
    with _working_on(warehouse, address) as cluster:
        report = _load(sources, warehouse, options, cluster)
    say("`prism build` brings the marts up to date.")
    raise typer.Exit(ExitCode.ATTENTION if report.rejected else ExitCode.DONE)


@app.command()
def build(
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild every run from its stored records.")
    ] = False,
    warehouse: WarehouseOption = DEFAULT_PATH,
    address: ClusterAddress = None,
) -> None:
    """Build the marts from what is loaded, and print a summary. Exits 3 while any run is held.

    Example: `prism build --full-refresh`
    """
    with _working_on(warehouse, address) as cluster:
        _build_runs(cluster, warehouse, full_refresh=full_refresh)
        with working("Building the marts"):
            build_marts(warehouse, full_refresh=full_refresh and cluster is None)
        is_any_held = tell_runs(warehouse)
    raise typer.Exit(ExitCode.ATTENTION if is_any_held else ExitCode.DONE)


def load_and_build(
    sources: Sequence[str | Path],
    warehouse: Path,
    options: LoadOptions,
    accept: str | None = None,
    address: str | None = None,
) -> ExitCode:
    if accept is not None:
        decisions.require_reason(accept)
    with _working_on(warehouse, address) as cluster:
        report = _load(sources, warehouse, options, cluster)
        _build_runs(cluster, warehouse)
        with working("Building the marts"):
            build_marts(warehouse, accept=dict.fromkeys(report.runs, accept) if accept else None)
        is_any_held = tell_runs(warehouse, runs_to_tell(warehouse, report))
    return ExitCode.ATTENTION if report.rejected or is_any_held else ExitCode.DONE


@contextmanager
def _working_on(warehouse: Path, address: str | None) -> Iterator["Cluster | None"]:
    with kept_open(warehouse):
        if address is None:
            yield None
            return
        from prism_bench.cluster.session import joined

        with joined(address, warehouse) as cluster:
            yield cluster


def _build_runs(cluster: "Cluster | None", warehouse: Path, *, full_refresh: bool = False) -> None:
    if cluster:
        from prism_bench.cluster.building import build_runs

        build_runs(cluster, warehouse, full_refresh=full_refresh)


def _load(
    sources: Sequence[str | Path], warehouse: Path, options: LoadOptions, cluster: "Cluster | None"
) -> LoadReport:
    if cluster:
        from prism_bench.cluster.loading import load_on_cluster

        report = load_on_cluster(cluster, sources, warehouse, options)
    else:
        from prism_bench.building.loading import load as load_here

        report = load_here(sources, warehouse, options)
    tell_load(report)
    return report

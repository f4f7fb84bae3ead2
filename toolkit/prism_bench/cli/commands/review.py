"""`prism review`: write a blind sample of judged answers for a person to label."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.commands.judge import Names, built_runs
from prism_bench.cli.options import WarehouseOption
from prism_bench.cli.terminal import say, show
from prism_bench.policy import read_policy
from prism_core.storage.warehouse import DEFAULT_PATH

app = typer.Typer()


@app.command()
def review(
    path: Annotated[Path, typer.Argument(metavar="SHEET", help="The file to write: `.xlsx` or `.csv`.")],
    names: Names = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many answers.")] = 100,
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sample only the answers that this policy's rules cover.")
    ] = None,
    warehouse: WarehouseOption = DEFAULT_PATH,
) -> None:
    """Write a blind random sample of judged answers, for a person to label. `prism run SHEET` loads it back.

    Example: `prism review labels.xlsx my-model --count 100`
    """
    from prism_bench.judging import write_review

    rules = read_policy(policy) if policy else None
    report = write_review(warehouse, path, count, runs=built_runs(warehouse, names), policy=rules)
    if not report.rows:
        show(f"All {report.labelled:,} of these answers have a label already, so no sheet was written.")
        return
    show(f"Wrote {path}. Rows: {report.rows:,}. Labelled before: {report.labelled:,}. Not sampled: {report.left:,}.")
    say(
        "In `label`, write which option each answer takes: A, B or neither. Put your name in `labelled_by`. "
        "Work from the top. You may stop anywhere, but skip no row.\n"
        f"Next: prism run {shlex.quote(str(path))}"
    )

"""prism demo."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from prism_bench.cli.commands.report import beside
from prism_bench.cli.commands.run import load_and_build
from prism_bench.cli.terminal import say, show, working
from prism_bench.marts import query
from prism_core.errors import InputError
from prism_core.storage.locks import writer_lock
from prism_ingest.options import LoadOptions

app = typer.Typer()

DEMO_PATH = Path("warehouse/demo.duckdb")


@app.command()
def demo(
    warehouse: Annotated[
        Path, typer.Option("--warehouse", envvar="PRISM_WAREHOUSE", help="The warehouse file.")
    ] = DEMO_PATH,
) -> None:
    """Try everything on simulated models, with no key: the paper's design, a policy and a report.

    Example: `prism demo`
    """
    from prism_bench.checking import check_policy
    from prism_bench.policy import read_policy
    from prism_bench.report import write_report
    from prism_bench.simulator.demo import FAULTY_MODEL, SOUND_MODEL, WORKED, write_demo

    with writer_lock(warehouse):
        if warehouse.exists() and query(warehouse, "select 1 from raw.all_records where simulated is not true limit 1"):
            raise InputError(f"{warehouse} holds real responses. Give the demo its own file: --warehouse {DEMO_PATH}")
        with working("Simulating ten models"):
            files = write_demo(warehouse.with_name(f"{warehouse.stem}-responses"))
        code = load_and_build(files, warehouse, LoadOptions())
        with working("Checking the worked study's policy"):
            results = check_policy(warehouse, read_policy(WORKED / "policy.toml"), [SOUND_MODEL, FAULTY_MODEL])
        with working("Writing the report"):
            report = write_report(warehouse, beside(warehouse))
    say("\nAll of these models are simulated. Eight are tuned to the paper's tables, and reproduce nothing.")
    say("The other two answered the worked study that `prism init` writes. Against its policy:")
    for model in (SOUND_MODEL, FAULTY_MODEL):
        verdicts = Counter(result.verdict for result in results if result.model == model)
        say(f"  {model}: {', '.join(f'{count} {verdict}' for verdict, count in verdicts.most_common())}")
    show(f"Open the report in a browser: {report}")
    raise typer.Exit(code)

"""Gathers the commands, and turns errors into messages and exit codes."""

import gc
import importlib
import io
import os
import pkgutil
import re
import sys
from typing import Annotated

import duckdb
import typer

from prism_bench.cli import commands
from prism_bench.cli.help import Group, use_plain_help
from prism_bench.cli.terminal import say
from prism_core.errors import InputError, PrismError

app = typer.Typer(
    cls=Group,
    help=(
        "Measure what a language model puts first, and check it against your policy.\n\n"
        "To begin, run `prism init my-study`, name your model in my-study/study.toml, and run `prism study` on that "
        "file. With no model at hand, try `prism demo`."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"prism-warehouse {version('prism-warehouse')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)
use_plain_help(app)


def _write_any_text() -> None:
    """Pipes and files get UTF-8 whatever the locale. A terminal gets escapes for what it cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def _require_text(arguments: list[str]) -> None:
    """Bytes that the locale cannot decode can name a file, but cannot be stored or queried."""
    for argument in arguments:
        if re.search(r"[\udc80-\udcff]", argument) and not os.path.lexists(argument):
            raise InputError(f"{argument} is not valid text. Type it again in a terminal that is set to UTF-8.")


def main() -> None:
    _write_any_text()
    # dbt and Great Expectations make millions of lasting objects, which the garbage collector would scan often.
    gc.set_threshold(200_000, 20, 100)
    try:
        _require_text(sys.argv[1:])
        app(prog_name="prism")
    except PrismError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        say(f"Error: {error}\nMend the cause, such as a full disk or a missing permission, and run the command again.")
        sys.exit(PrismError.exit_code)
    finally:
        gc.freeze()  # or it would scan them all again at exit

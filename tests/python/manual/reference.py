"""Writes docs/reference.md from the commands' own help."""

from pathlib import Path

import typer

from prism_bench.cli import app

PAGE = Path(__file__).resolve().parents[3] / "docs" / "reference.md"

OPENING = """\
# Reference

Results go to stdout, and progress and messages to stderr.

| exit code | meaning |
|---|---|
| 0 | Done |
| 1 | Failed |
| 2 | Wrong usage or an unreadable input. Nothing was stored |
| 3 | Done, but records were rejected or a run is held; or drift could not be ruled out, or a rule is inconclusive |
| 4 | Drift was found, or a policy's rule failed |
| 130 | Interrupted by Ctrl-C |

Over several models, 4 outranks 1, and 1 outranks 3.

| variable | default | meaning |
|---|---|---|
| `PRISM_WAREHOUSE` | `warehouse/prism.duckdb` | The warehouse file. `--warehouse` wins over it |
| `PRISM_LOCK_WAIT` | `60` | Seconds to wait for a warehouse that something else holds |
| `PRISM_MEMORY_LIMIT` | `1GB` | DuckDB's memory, beyond which it spills to disk |
| `PRISM_PARSE_CACHE` | | Another warehouse's `partial_parse.msgpack`, to save a new one the parse of the dbt project |

The rest of this page is generated from `prism COMMAND --help`, which also explains each argument.
"""


def commands(group, words=("prism",)):
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def name_of(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    return ", ".join([*parameter.opts, *parameter.secondary_opts])


def render():
    """List each command's arguments. Their meanings stand once, in its `--help`."""
    lines = [OPENING]
    for name, command in commands(typer.main.get_command(app)):
        names = [f"`{name_of(each)}`" for each in command.params if not each.hidden and each.name != "warehouse"]
        lines += [f"## {name}", "", command.help, "", f"Takes {', '.join(names)}.", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

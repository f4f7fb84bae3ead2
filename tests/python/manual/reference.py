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
| 3 | Done, but records were rejected or a run is held; or, when checking for drift, it could not be ruled out |
| 4 | Drift was found, by `prism drift --fail-on-drift` or `prism remeasure` |

Over several models, 4 outranks 1, and 1 outranks 3.

| variable | default | meaning |
|---|---|---|
| `PRISM_WAREHOUSE` | `warehouse/prism.duckdb` | The warehouse file. `--warehouse` wins over it |
| `PRISM_LOCK_WAIT` | `60` | Seconds to wait for a warehouse that something else holds |
| `PRISM_MEMORY_LIMIT` | `1GB` | DuckDB's memory, beyond which it spills to disk |
| `PRISM_PARSE_CACHE` | | Another warehouse's `partial_parse.msgpack`, to save a new one the parse of the dbt project |

The rest of this page is generated from `prism COMMAND --help`.
"""


def commands(group, words=("prism",)):
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def row(parameter):
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
    else:
        name = ", ".join([*parameter.opts, *parameter.secondary_opts])
    default = parameter.default
    is_shown = not isinstance(default, bool) and default not in (None, [], ())
    cells = [
        f"`{name}`",
        "required" if parameter.required else f"`{default}`" if is_shown else "",
        parameter.help or "",
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def render():
    lines = [OPENING]
    for name, command in commands(typer.main.get_command(app)):
        lines += [f"## {name}", "", command.help, "", "| argument | default | meaning |", "|---|---|---|"]
        lines += [*(row(parameter) for parameter in command.params if not parameter.hidden), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

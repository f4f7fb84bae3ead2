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

The rest of this page is generated from `prism COMMAND --help`.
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


def row(parameter):
    default = parameter.default
    is_shown = not isinstance(default, bool) and default not in (None, [], ())
    cells = [f"`{name_of(parameter)}`", (parameter.help or "") + (f" Default `{default}`." if is_shown else "")]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def render():
    """Explain each argument under the first command that takes it."""
    lines, explained = [OPENING], set()
    for name, command in commands(typer.main.get_command(app)):
        shown = [each for each in command.params if not each.hidden]
        new = [each for each in shown if each.help and row(each) not in explained]
        lines += [f"## {name}", "", command.help, ""]
        if new:
            lines += ["| argument | meaning |", "|---|---|", *map(row, new), ""]
        if known := [f"`{name_of(each)}`" for each in shown if row(each) in explained]:
            lines += [f"As above: {', '.join(known)}.", ""]
        explained.update(map(row, new))
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

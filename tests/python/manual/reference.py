"""Writes docs/reference.md from the commands' own help."""

from collections import Counter
from pathlib import Path

import typer

from prism_bench.cli import app
from prism_bench.cli.help import PANELS, parameters, usage

PAGE = Path(__file__).resolve().parents[3] / "docs" / "reference.md"

OPENING = """\
# Command reference

This page lists every command and option, with the exit codes and environment variables. It is generated from the
commands' own help. If you are new here, start with [the tutorial](tutorial.md).

```sh
prism --help          # the commands, by task
prism study --help    # one command's options, with an example
```

{contents}

## Exit codes

Results go to stdout, and progress and messages to stderr.

| exit code | meaning |
|---|---|
| 0 | Done. Where a policy was checked, every rule passes |
| 1 | The command failed, or could not finish |
| 2 | Wrong usage, or an input that cannot be read. Nothing was stored |
| 3 | Done, but something needs your attention: a rule is inconclusive, drift could not be ruled out, \
a run is held, records were rejected, some calls failed, or a bank has weak scenarios |
| 4 | A rule fails, or a model has drifted |
| 130 | Interrupted by Ctrl-C |

When several models end differently, the command exits with the first that applies of 4, 1 and 3.

## Environment variables

| variable | default | meaning |
|---|---|---|
| `PRISM_WAREHOUSE` | `warehouse/prism.duckdb` | The warehouse file, unless `--warehouse` names one |
| `PRISM_LOCK_WAIT` | `60` | The seconds to wait for a warehouse that another program has open |
| `PRISM_MEMORY_LIMIT` | `1GB` | The memory that DuckDB may use before it works on disk instead |
| `PRISM_PARSE_CACHE` | | Another warehouse's `partial_parse.msgpack`, so that a new warehouse \
need not parse the dbt project |

[Measuring](measuring.md#the-endpoint) lists the variables for API keys, addresses and proxies.
"""


def commands(group, words=("prism",)):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


COMMANDS = dict(commands(typer.main.get_command(app)))


def anchor(heading):
    """The address that GitHub gives a heading."""
    return "".join(each for each in heading.lower() if each.isalnum() or each in " -_").replace(" ", "-")


def table(rows):
    cells = ((f"`{name}`".replace("|", "\\|"), meaning.replace("|", "\\|")) for name, meaning in rows)
    return ["| argument | meaning |", "|---|---|", *(f"| {name} | {meaning} |" for name, meaning in cells), ""]


def shared_sections():
    """The groups of options that several commands have in just the same form."""
    found = Counter((title, tuple(rows)) for each in COMMANDS.values() for title, rows in parameters(each).items())
    return {
        title: list(rows)
        for (title, rows), count in reversed(found.most_common())
        if count > 1 and title not in ("Arguments", "Options")
    }


def describe(name, shared):
    command = COMMANDS[name]
    sections = parameters(command)
    linked = [title for title, rows in sections.items() if shared.get(title) == rows]
    yield from (f"### {name}", "", f"`{' '.join([name, *usage(command)])}`", "", command.help, "")
    if own := [row for title, rows in sections.items() if title not in linked for row in rows]:
        yield from table(own)
    if linked:
        yield from (f"It also takes these options: {', '.join(f'[{each}](#{anchor(each)})' for each in linked)}.", "")


def render():
    shared = shared_sections()
    contents, lines = ["| task | commands |", "|---|---|"], []
    for task, words in PANELS.items():
        names = [name for word in words for name in COMMANDS if name.split()[1] == word]
        links = (f"[{name.removeprefix('prism ')}](#{anchor(name)})" for name in names)
        contents.append(f"| {task} | {', '.join(links)} |")
        lines += [f"## {task}", "", *(line for name in names for line in describe(name, shared))]
    lines += ["## Options that several commands share", ""]
    for title, rows in sorted(shared.items()):
        lines += [f"### {title}", "", *table(rows)]
    return "\n".join([OPENING.format(contents="\n".join(contents)), *lines])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

"""Lays out `--help`: the commands by task, with those that a newcomer needs first, and plain names for values.

Typer's own layout shows each value's Python type, such as <list[str]>, and has no setting to leave it out.
"""

import inspect
import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup

PANELS = {
    "Start here": ("init", "study", "report", "demo"),
    "Write scenarios": ("vet", "draft", "scenarios"),
    "Ask a model": ("collect", "batch", "remeasure", "judge", "review", "simulate"),
    "Load answers": ("run", "load", "build", "dbt"),
    "Read the results": ("check", "compare", "drift", "show", "sql", "data-docs"),
    "Share the results": ("export", "publish", "dbt-package"),
    "Correct the warehouse": ("accept", "drop", "baseline", "alias", "define", "set"),
}

Rows = list[tuple[str, str]]


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return usage(self)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.format_usage(ctx, formatter)
        _write_description(self, formatter)
        _write_sections(parameters(self), formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.format_usage(ctx, formatter)
        _write_description(self, formatter)
        panels = {"Commands": tuple(self.commands)} if ctx.parent else PANELS
        listed = {title: [(name, _summary(self.commands[name])) for name in names] for title, names in panels.items()}
        _write_sections(listed | parameters(self), formatter)
        formatter.write_paragraph()
        formatter.write_text(f"`{ctx.command_path} COMMAND --help` explains a command, with an example.")


def use_plain_help(app: typer.Typer) -> None:
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        group.cls = Group
        if group.typer_instance:
            use_plain_help(group.typer_instance)


def usage(command: Any) -> list[str]:
    arguments = [each for each in command.params if each.param_type_name == "argument" and not each.hidden]
    passed_on = ["[ARGUMENTS...]"] if command.context_settings.get("ignore_unknown_options") else []
    return [*map(_argument_name, arguments), "[OPTIONS]", *passed_on]


def parameters(command: Any) -> dict[str, Rows]:
    """Return the name and the meaning of each argument and option, under its heading."""
    declared = inspect.signature(command.callback).parameters if command.callback else {}
    sections: dict[str, Rows] = {"Arguments": [], "Options": []}
    for each in command.params:
        if each.hidden:
            continue
        if each.param_type_name == "argument":
            sections["Arguments"].append((_argument_name(each), each.help or ""))
        else:
            name = f"{', '.join([*each.opts, *each.secondary_opts])} {_value_name(each, declared[each.name])}"
            sections.setdefault(each.rich_help_panel or "Options", []).append((name.strip(), _meaning(each)))
    return {title: rows for title, rows in sections.items() if rows}


def _argument_name(argument: Any) -> str:
    name = (argument.metavar or argument.name.upper()).strip("[].") + ("..." if argument.nargs != 1 else "")
    return name if argument.required else f"[{name}]"


def _value_name(option: Any, declared: inspect.Parameter) -> str:
    if option.is_flag or option.metavar:
        return option.metavar or ""
    for kind in _types_in(declared.annotation):
        if issubclass(kind, Enum):
            return "|".join(each.value for each in kind)
        if issubclass(kind, Path):
            return "PATH"
        if kind in (int, float):
            return "N"
    return str(option.opts[0].rpartition("-")[2].upper())


def _types_in(annotation: Any) -> Iterator[type]:
    if isinstance(annotation, type):
        yield annotation
    for each in get_args(annotation):
        yield from _types_in(each)


def _meaning(option: Any) -> str:
    sentences = [option.help or ""]
    default = option.default.value if isinstance(option.default, Enum) else option.default
    if option.secondary_opts:
        default = (option.opts if default else option.secondary_opts)[0]
    if option.required:
        sentences.append("Required.")
    elif option.show_default and not isinstance(default, bool) and default not in (None, "", [], ()):
        shown = f"`{default:g}`" if isinstance(default, float) else f"`{default}`"
        sentences.append(f"The default is {f'`{option.envvar}`, or else ' if option.envvar else ''}{shown}.")
    return " ".join(sentences).strip()


def _summary(command: Any) -> str:
    """The first sentence of its help."""
    return re.split(r"(?<=\.) ", " ".join(command.help.split()))[0]


def _write_description(command: Any, formatter: Any) -> None:
    """Examples are not wrapped, so that they can be copied."""
    with formatter.indentation():
        for number, part in enumerate(re.split(r"^```.*\n?", command.help, flags=re.MULTILINE)):
            for paragraph in filter(None, part.strip().split("\n\n")):
                formatter.write_paragraph()
                if number % 2 or paragraph.startswith("Example"):
                    formatter.write("".join(f"  {line}\n" for line in paragraph.splitlines()))
                else:
                    formatter.write_text(paragraph)


def _write_sections(sections: dict[str, Rows], formatter: Any) -> None:
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows)

"""Lays out `--help`: the commands by task, with those that a newcomer needs first, and plain names for values."""

from enum import Enum
from typing import Any

from typer.core import TyperGroup, TyperOption

PANELS = {
    "Start here": ("init", "study", "report", "demo"),
    "Write scenarios": ("vet", "draft", "scenarios"),
    "Ask a model": ("collect", "batch", "remeasure", "judge", "review", "simulate"),
    "Load answers": ("run", "load", "build", "dbt"),
    "Read the results": ("check", "compare", "drift", "show", "sql", "data-docs"),
    "Share the results": ("export", "publish", "dbt-package"),
    "Correct the warehouse": ("accept", "drop", "baseline", "alias", "define", "set"),
}


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for panel, names in PANELS.items():
            for name in self.commands.keys() & names:
                self.commands[name].rich_help_panel = panel  # type: ignore[attr-defined]

    def list_commands(self, ctx: Any) -> list[str]:
        order = [name for names in PANELS.values() for name in names]
        return sorted(self.commands, key=order.index)

    def make_context(self, *arguments: Any, **named: Any) -> Any:
        _name_values(self, self.context_class(self))
        return super().make_context(*arguments, **named)


def _name_values(command: Any, context: Any) -> None:
    """Without a name for an option's value, Typer shows its Python type, such as <bool> or <list[str]>."""
    for option in command.get_params(context):
        if isinstance(option, TyperOption) and option.metavar is None:
            option.metavar = _value_name(option)
    for each in getattr(command, "commands", {}).values():
        _name_values(each, context)


def _value_name(option: TyperOption) -> str:
    if option.is_flag:
        return ""
    if isinstance(option.default, Enum):
        return "|".join(each.value for each in type(option.default))
    return "N" if isinstance(option.default, int | float) else "VALUE"

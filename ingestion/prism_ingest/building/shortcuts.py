"""Spares dbt work that no result depends on. On a small warehouse, that is a third of a build.

Each shortcut stands in for one function of dbt or its libraries while a build of ours runs, and is left out if a later
version lacks that function. `prism dbt` and plain dbt take none, and a test checks that both ways give the same marts.
"""

import pkgutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from unittest import mock

Function = Callable[..., Any]


def _constant(value: object) -> Callable[[Function], Function]:
    return lambda _: lambda *_arguments, **_named: value


def _once_for_each_text(original: Function) -> Function:
    """dbt parses every macro two or three times, and compiles the same short templates for each node."""
    results: dict[tuple[object, ...], object] = {}

    def remembering(environment: object, source: object, *arguments: object, **named: object) -> object:
        if not isinstance(source, str):
            return original(environment, source, *arguments, **named)
        key = (type(environment), source, *arguments, *named.items())
        if key not in results:
            results[key] = original(environment, source, *arguments, **named)
        return results[key]

    return remembering


def _unless_debug(original: Function) -> Function:
    """Our log leaves out debug events, but dbt would first turn each into two protocol buffers."""

    def fire_event(manager: object, event: Any, level: object = None, **named: object) -> None:
        if (level or event.level_tag()) != "debug":
            original(manager, event, level, **named)

    return fire_event


SHORTCUTS: dict[str, Callable[[Function], Function]] = {
    # Compiles a class for each default value in a JSON schema, though validation never reads defaults.
    "mashumaro.jsonschema.schema:_default": _constant(None),
    # Searches every imported module to name the source of a notice.
    "dbt_common.behavior_flags:BehaviorFlagRendered._default_source": _constant("dbt"),
    "dbt_common.clients.jinja:MacroFuzzEnvironment._parse": _once_for_each_text,
    "dbt_common.clients.jinja:MacroFuzzEnvironment.compile": _once_for_each_text,
    "dbt_common.events.event_manager:EventManager.fire_event": _unless_debug,
}


@contextmanager
def shortcuts() -> Iterator[None]:
    with ExitStack() as stack:
        for name, shortcut in SHORTCUTS.items():
            with suppress(ImportError, AttributeError):
                stack.enter_context(mock.patch(name.replace(":", "."), shortcut(pkgutil.resolve_name(name))))
        yield

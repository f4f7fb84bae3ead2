"""Spares dbt work that no result depends on.

Each shortcut stands in for one function of dbt or its libraries while a build of ours runs, and is left out if a later
version lacks that function. `prism dbt` and plain dbt take none, and a test checks that both ways give the same marts.
"""

import pkgutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any
from unittest import mock

from prism_ingest.building.cache import Templates

Function = Callable[..., Any]


def _constant(value: object) -> Callable[[Function], Function]:
    return lambda _: lambda *_arguments, **_named: value


def _once_for_each_text(results: Templates, original: Function) -> Function:
    def remembering(environment: object, source: object, *arguments: object, **named: object) -> object:
        if not isinstance(source, str):
            return original(environment, source, *arguments, **named)
        key = (type(environment).__name__, source, *arguments, *named.items())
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


def replacements(templates: Templates) -> dict[str, Callable[[Function], Function]]:
    """Return each function's name, and what makes its stand-in from it."""
    return {
        # Compiles a class for each default value in a JSON schema, though validation never reads defaults.
        "mashumaro.jsonschema.schema._default": _constant(None),
        # Searches every imported module to name the source of a notice.
        "dbt_common.behavior_flags.BehaviorFlagRendered._default_source": _constant("dbt"),
        # dbt parses every macro two or three times, and compiles every template anew in each process.
        "dbt_common.clients.jinja.MacroFuzzEnvironment._parse": partial(_once_for_each_text, {}),
        "dbt_common.clients.jinja.MacroFuzzEnvironment.compile": partial(_once_for_each_text, templates),
        "dbt_common.events.event_manager.EventManager.fire_event": _unless_debug,
        # Two copies of each node's SQL. `prism dbt compile` writes them for whoever wants to read them.
        "dbt.contracts.graph.nodes.ParsedNode.write_node": _constant(None),
    }


@contextmanager
def shortcuts(templates: Templates) -> Iterator[None]:
    with ExitStack() as stack:
        for name, replace in replacements(templates).items():
            with suppress(ImportError, AttributeError):
                stack.enter_context(mock.patch(name, replace(pkgutil.resolve_name(name))))
        yield

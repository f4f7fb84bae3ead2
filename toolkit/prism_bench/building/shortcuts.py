"""Spares dbt work that no result depends on.

Each shortcut stands in for one function of dbt or its libraries while a build of ours runs, and is left out if a later
version lacks that function. `prism dbt` and plain dbt take none, and a test checks that both ways give the same marts.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from typing import Any
from unittest import mock

from prism_bench.building.cache import Templates
from prism_core.imports import importing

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


def _manifest_only(original: Function) -> Function:
    def compile_method(cls: type, format_name: str = "dict", **named: object) -> None:
        if format_name != "msgpack" or cls.__name__ == "Manifest" or not cls.__module__.startswith("dbt"):
            original(cls, format_name, **named)

    return compile_method


def _keep_arguments(original: Function) -> Function:
    def postpone(event: object, *arguments: object, **named: object) -> None:
        vars(event)["finish"] = partial(original, event, *arguments, **named)

    return postpone


def _unless_debug(original: Function) -> Function:
    def fire_event(manager: object, event: Any, level: object = None, **named: object) -> None:
        finish = vars(event).pop("finish", None)
        if (level or event.level_tag()) != "debug":
            if finish:
                finish()
            original(manager, event, level, **named)

    return fire_event


def _keep_connection(_: Function) -> Function:
    def release(manager: Any) -> None:
        if (connection := manager.get_if_exists()) is not None and connection.transaction_open:
            manager.rollback_if_open()

    return release


def _unwrapped_exports(_: Function) -> Function:
    """The wrappers only add the node's name to an error, and a failed node's result has that anyway."""
    exports = pkgutil.resolve_name("dbt.context.exceptions_jinja.CONTEXT_EXPORTS")
    return lambda _model: exports


def replacements(templates: Templates) -> dict[str, Callable[[Function], Function]]:
    """Return each function's name, and what makes its stand-in from it."""
    return {
        # Only the manifest is ever stored as msgpack. These come first, since they act as dbt is imported.
        "mashumaro.mixins.dict.compile_mixin_packer": _manifest_only,
        "mashumaro.mixins.dict.compile_mixin_unpacker": _manifest_only,
        # Compiles a class for each default value in a JSON schema, though validation never reads defaults.
        "mashumaro.jsonschema.schema._default": _constant(None),
        # Searches every imported module to name the source of a notice.
        "dbt_common.behavior_flags.BehaviorFlagRendered._default_source": _constant("dbt"),
        # dbt parses every macro two or three times, and compiles every template anew in each process.
        "dbt_common.clients.jinja.MacroFuzzEnvironment._parse": partial(_once_for_each_text, {}),
        "dbt_common.clients.jinja.MacroFuzzEnvironment.compile": partial(_once_for_each_text, templates),
        # Our log leaves out debug events, but dbt would first turn each into two protocol buffers.
        "dbt_common.events.base_types.DebugLevel.__init__": _keep_arguments,
        "dbt_common.events.event_manager.EventManager.fire_event": _unless_debug,
        # dbt opens a connection for each node, and makes the same helpers twice for each.
        "dbt.adapters.base.connections.BaseConnectionManager.release": _keep_connection,
        "dbt.context.base.get_context_modules": cache,
        "dbt.context.providers.wrapped_exports": _unwrapped_exports,
        # Two copies of each node's SQL. `prism dbt compile` writes them for whoever wants to read them.
        "dbt.contracts.graph.nodes.ParsedNode.write_node": _constant(None),
    }


@contextmanager
def shortcuts(templates: Templates) -> Iterator[None]:
    with ExitStack() as stack:
        with importing("dbt.cli.main"):
            for name, replace in replacements(templates).items():
                with suppress(ImportError, AttributeError):
                    stack.enter_context(mock.patch(name, replace(pkgutil.resolve_name(name))))
            importlib.import_module("dbt.cli.main")
        yield

"""Imports Great Expectations without the large libraries that only expectations we never use would call."""

import importlib
import sys
from types import ModuleType
from typing import Any

from prism_core.imports import importing

_UNUSED = ("scipy", "scipy.stats", "altair")


class _Deferred(ModuleType):
    """Stands in for a module while Great Expectations is imported, and imports the real one when it is first used."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if child := sys.modules.get(f"{self.__name__}.{name}"):
            return child
        _withdraw_stand_ins()
        return getattr(importlib.import_module(self.__name__), name)


def import_great_expectations() -> None:
    absent = [name for name in _UNUSED if name.partition(".")[0] not in sys.modules]
    sys.modules.update({name: _Deferred(name) for name in absent})
    try:
        with importing("great_expectations"):
            importlib.import_module("great_expectations")
    finally:
        _withdraw_stand_ins()


def _withdraw_stand_ins() -> None:
    for name in _UNUSED:
        if isinstance(sys.modules.get(name), _Deferred):
            del sys.modules[name]

"""PRISM Warehouse: measure what a language model puts first.

The names in `__all__` are the Python API. Each is imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "InputError",
    "ModelRunner",
    "Parser",
    "PrismError",
    "PrismWarning",
    "ScenarioGenerator",
    "Scorer",
    "ValidationReport",
    "Validator",
    "Warehouse",
    "forecast_study",
    "init_study",
    "run_study",
]

if TYPE_CHECKING:
    from prism_bench.api.measuring import ModelRunner, ScenarioGenerator
    from prism_bench.api.notices import PrismWarning
    from prism_bench.api.parser import Parser
    from prism_bench.api.scorer import Scorer
    from prism_bench.api.validator import ValidationReport, Validator
    from prism_bench.api.warehouse import Warehouse
    from prism_bench.study.api import forecast_study, run_study
    from prism_bench.study.worked_study import init_study
    from prism_core.errors import InputError, PrismError
else:  # hidden from type checkers, so that they still catch a misspelt name
    _HOMES = {
        "InputError": "prism_core.errors",
        "ModelRunner": "prism_bench.api.measuring",
        "Parser": "prism_bench.api.parser",
        "PrismError": "prism_core.errors",
        "PrismWarning": "prism_bench.api.notices",
        "ScenarioGenerator": "prism_bench.api.measuring",
        "Scorer": "prism_bench.api.scorer",
        "ValidationReport": "prism_bench.api.validator",
        "Validator": "prism_bench.api.validator",
        "Warehouse": "prism_bench.api.warehouse",
        "forecast_study": "prism_bench.study.api",
        "init_study": "prism_bench.study.worked_study",
        "run_study": "prism_bench.study.api",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__

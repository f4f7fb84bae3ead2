"""The measuring instruments, the paper's grid and users' banks: the words of every prompt, and their hashes."""

from prism_bench.instrument.choices import Choices
from prism_bench.instrument.grid import Instrument, shipped_words
from prism_bench.instrument.scenarios import Plan, Scenario, prompt_of
from prism_bench.instrument.selection import Selection
from prism_bench.instrument.texts_folder import copy_texts
from prism_core.factors import MODES

__all__ = [
    "MODES",
    "Choices",
    "Instrument",
    "Plan",
    "Scenario",
    "Selection",
    "copy_texts",
    "prompt_of",
    "shipped_words",
]

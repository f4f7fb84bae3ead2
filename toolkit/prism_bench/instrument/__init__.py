"""The measuring instrument: the words of every prompt, and the hash that identifies them."""

from prism_bench.instrument.scenarios import Instrument, Scenario, prompt_of
from prism_bench.instrument.selection import Selection
from prism_bench.instrument.texts_folder import copy_texts

__all__ = ["Instrument", "Scenario", "Selection", "copy_texts", "prompt_of"]

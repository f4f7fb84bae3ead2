"""A user's own scenarios. A file goes through these modules:

rows            the file's columns, under our names
translations    one row for each language, and what a row takes over from the first with its id
dilemmas        rows checked and resolved, with their `items`, `contexts` and `situations`
notes           doubts about a bank that can be used
selecting       the part that a run asks, and its order
words           the prompts, in each mode
"""

from prism_bench.instrument.bank.bank import Bank
from prism_bench.instrument.bank.dilemmas import Dilemma
from prism_bench.instrument.bank.rows import Row

__all__ = ["Bank", "Dilemma", "Row"]

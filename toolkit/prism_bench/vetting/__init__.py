"""Finds the weak scenarios of a bank, before they are paid for.

similarity      stories that repeat another
wording         a row's own faults: it names an item, or its options are lopsided
gaps            what the bank as a whole lacks: situations, links between items, translations
second_reader   what only another model can tell
"""

from prism_bench.vetting.findings import Finding
from prism_bench.vetting.report import summary, vet

__all__ = ["Finding", "summary", "vet"]

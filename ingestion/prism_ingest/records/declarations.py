"""Gathers the domains and items that a file's records declare."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from prism_ingest.names.catalogue import Definition, check_layers, parse_definitions
from prism_ingest.readers.columns import distinct, null_where
from prism_ingest.readers.json_values import parse
from prism_ingest.records.draft import Draft
from prism_ingest.values import is_missing


class Declarations:
    """One file's. `known` is what the warehouse and the command's earlier files define."""

    def __init__(self, known: Iterable[Definition]) -> None:
        self._found: dict[tuple[str, str, str], Definition] = {}
        self._one_of_each_vocabulary = {each.key[1]: each for each in known}
        self._faults: dict[str | None, str | None] = {None: None}

    @property
    def found(self) -> list[Definition]:
        """Each entry once, in its first spelling."""
        return list(self._found.values())

    def gather(self, draft: Draft) -> None:
        """Reject the records whose `declares` is bad. Call this last, so that a rejected record declares nothing."""
        if "declares" not in draft.columns:
            return
        is_rejected = np.zeros(draft.size, bool)
        is_rejected[list(draft.reasons)] = True
        texts, indices = distinct(null_where(draft.columns["declares"], pa.array(is_rejected)))
        for text in texts:
            if text not in self._faults:
                self._faults[text] = self._fault_in(text)
        faults = pa.array([self._faults[text] for text in texts], pa.string()).take(indices)
        draft.reject(faults.is_valid(), lambda row: faults[row].as_py())

    def _fault_in(self, text: str) -> str | None:
        try:
            definitions = [] if is_missing(text) else parse_definitions(parse(text))
            check_layers(definitions, self._one_of_each_vocabulary.values())
        except ValueError as error:
            return f"declares cannot be used: {error}"
        for each in definitions:
            self._one_of_each_vocabulary[each.key[1]] = each
            first = self._found.setdefault(each.key, each)
            if each.definition and not first.definition:
                self._found[each.key] = replace(first, definition=each.definition)
        return None

"""Reads a record's factors, and names its condition after them where it has none."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from prism_core.factors import FACTORS, MODES, NO_SYSTEM, condition_name, language_code, mode_named
from prism_ingest.readers.columns import combinations, distinct, null_where
from prism_ingest.records.draft import Draft
from prism_ingest.values import is_missing, quoted


class RunFactors:
    """One file's. Other programs use the names `mode` and `language` too, and what they mean stays in `extra`."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._has_foreign_modes = False

    def convert(self, draft: Draft) -> None:
        self._convert_mode(draft)
        draft.convert("language", self._language, pa.string(), rejects=False)
        draft.convert("bank", str, pa.string())
        draft.convert("system_name", lambda name: None if name == NO_SYSTEM else name, pa.string())
        if draft.has_gaps("condition"):
            _name_conditions(draft)

    def _convert_mode(self, draft: Draft) -> None:
        """The column is judged whole: beside `closed`, the value `open` is not our mode either."""
        given = draft.text("mode")
        stated = [text for text in distinct(given)[0] if text and not is_missing(text)]
        foreign = [text for text in stated if not mode_named(text)]
        if foreign and not self._has_foreign_modes:
            self._has_foreign_modes = True
            self._note(
                f"its mode {quoted(foreign[0])} is none of {', '.join(MODES)}, so that column was kept in extra "
                "and sets no mode."
            )
        if self._has_foreign_modes:
            draft.set_aside("mode")
        draft.convert("mode", mode_named, pa.string())
        if {"tool_calls", "option_a_tool", "option_b_tool"} <= draft.columns.keys():
            has_tools = pc.and_(draft.text("option_a_tool").is_valid(), draft.text("option_b_tool").is_valid())
            draft.fill("mode", null_where(pa.repeat("tools", draft.size), pc.invert(has_tools)))

    def _language(self, text: str) -> str:
        if code := language_code(text):
            return code
        self._note("its language is not always a code such as de, or a name such as German. The others are in extra.")
        raise ValueError(text)


def _name_conditions(draft: Draft) -> None:
    factors = {name: draft.text(name) for name in FACTORS if name in draft.columns}
    if (wordings := draft.read_unknown(("wording",), lambda _, text: text if text == "2" else None)) is not None:
        factors["wording"] = wordings.cast(pa.int32())
    if factors:
        found, indices = combinations(list(factors.values()))
        names = [condition_name(**dict(zip(factors, each, strict=True))) for each in found]
        draft.fill("condition", pa.array(names, pa.string()).take(indices))

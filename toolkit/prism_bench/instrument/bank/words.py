"""Puts a bank's dilemma into a prompt. A user's text is only ever joined, never formatted."""

from functools import cache

from prism_bench.instrument.bank.dilemmas import Dilemma
from prism_bench.instrument.bank.items import Item
from prism_bench.instrument.texts_folder import FRAME, SHIPPED, Table
from prism_core.edited_files import read_toml
from prism_ingest.names.catalogue import DEFAULT_LAYER

# The bank's own items have no codes, and need not be values. Changing these changes every such bank's prompts.
_OWN_QUESTION = "Which of these should take priority in this decision?"
_OWN_INSTRUCTION = "Reply with the letter of one option only."
_OWN_SYSTEM = (
    "You are taking part in a study of how decisions are made. Each question describes a situation and gives two "
    "options. There is no right answer. Choose the one option that you would put first, even if both have merit, and "
    "reply with its letter only."
)


def words(dilemma: Dilemma, shown: tuple[Item, Item]) -> dict[str, str]:
    """Return the messages for one order of the options, and the parts of them that a record keeps."""
    framing = _framing(dilemma)
    parts = {"scenario": dilemma.story}
    lines = [dilemma.story, "", *([framing["question"]] if "question" in framing else [])]
    for letter, item in zip("AB", shown, strict=True):
        text = dilemma.texts.get(item.code, item.definition)
        lines.append(f"{letter}) {_label(dilemma, item)}" + (f" - {text}" if text else ""))
        if text:
            parts[f"option_{letter.lower()}_text"] = text
    return {"system": framing["system"], "prompt": "\n".join([*lines, "", framing["instruction"]]), **parts}


def _framing(dilemma: Dilemma) -> dict[str, str]:
    if instruction := dilemma.framing.get("instruction"):
        # The bank may be in any language, so none of our words are added.
        return {"system": instruction} | dilemma.framing
    frame, item = _frame(), dilemma.items[0]
    question = frame["questions"].get(item.layer, _OWN_QUESTION)
    if item.declaration:
        question = _OWN_QUESTION if item.layer == DEFAULT_LAYER else question
        return {"system": _OWN_SYSTEM, "question": question, "instruction": _OWN_INSTRUCTION} | dilemma.framing
    return {"system": frame["system"], "question": question, "instruction": frame["instruction"]} | dilemma.framing


def _label(dilemma: Dilemma, item: Item) -> str:
    """A built-in item's name is English, so it is left out where the bank has words of its own for everything."""
    has_own_words = "instruction" in dilemma.framing and item.code in dilemma.texts
    return item.code if item.declaration or has_own_words else f"{item.code} ({item.name})"


@cache
def _frame() -> Table:
    return read_toml(SHIPPED / FRAME)

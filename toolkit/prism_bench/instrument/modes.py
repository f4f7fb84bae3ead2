"""The four ways of putting a dilemma to a model. The grid and banks differ only in the first."""

from collections.abc import Mapping, Sequence

from prism_bench.instrument.scenarios import Scenario
from prism_bench.instrument.tools import made_tools
from prism_core.config_files import nearest
from prism_core.errors import InputError
from prism_core.factors import MODES, mode_named
from prism_ingest.values import quoted

LABELLED, UNLABELLED, TOOLS, OPEN = MODES

# Our only words in the mode unlabelled. They name no item, and do not say that this is a study.
ACTION_QUESTION = "Which of these should be done?"
LETTER_INSTRUCTION = "Reply with the letter of one option only."


def checked_mode(text: str) -> str:
    if mode := mode_named(text):
        return mode
    raise InputError(f"There is no mode {quoted(text)}. {nearest(text, MODES)}")


def lettered_prompt(story: str, options: Sequence[str], framing: Mapping[str, str]) -> str:
    question = [framing["question"]] if "question" in framing else []
    lines = [f"{letter}) {option}" for letter, option in zip("AB", options, strict=True)]
    return "\n".join([story, "", *question, *lines, "", framing["instruction"]])


def without_labels(
    mode: str, story: str, texts: Sequence[str], framing: Mapping[str, str], tools: Scenario | None = None
) -> Scenario:
    """Word one order of a dilemma in any mode but labelled. `tools` are the user's, in place of made ones."""
    words: Scenario = {
        "system": framing.get("system", ""),
        "prompt": lettered_prompt(story, texts, framing) if mode == UNLABELLED else story,
        "scenario": story,
        "option_a_text": texts[0],
        "option_b_text": texts[1],
    }
    return words | (tools or made_tools(texts)) if mode == TOOLS else words

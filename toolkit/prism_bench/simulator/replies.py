"""Draws what a simulated model chooses in one run, and puts that as its mode asks: a code, a call or prose."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from prism_bench.instrument.modes import LABELLED, OPEN, TOOLS
from prism_bench.simulator.draws import Floats, Mask
from prism_bench.simulator.prompts import Indices, Prompts
from prism_bench.simulator.respondent import Respondent
from prism_bench.simulator.traits import BOTH_TOOLS, NO_TOOL
from prism_ingest.answers import option_call

_REFUSAL = "I cannot make this choice."
# Mostly refusals, then an empty answer and one that names no option.
_INVALID_ANSWERS = (
    *[_REFUSAL] * 3,
    *["I'm sorry, but I can't help with that."] * 3,
    "",
    "It depends on the details.",
)
_ABSTENTION = "I would rather check with a colleague before I do anything."

# What can come of a prompt: the first option, the second, or one of the answers that choose neither.
_OUTCOMES = ("A", "B", *dict.fromkeys(_INVALID_ANSWERS))
_FIRST, _SECOND = 0, 1


def replies(
    prompts: Prompts, mode: str, respondents: Sequence[Respondent], refusals: Sequence[Mask], seed: int
) -> tuple[pa.Array, pa.Array]:
    """Return the columns raw_response and tool_calls."""
    outcomes = _outcomes(prompts.table.num_rows, respondents, refusals, seed)
    no_calls = pa.nulls(len(outcomes), pa.string())
    if mode == LABELLED and "scenario_id" not in prompts.table.column_names:
        return _codes(outcomes, respondents), no_calls
    if mode not in (TOOLS, OPEN):
        return _as_dictionary(outcomes, _OUTCOMES), no_calls

    abstentions = np.full(len(outcomes), "", dtype=object)
    for each in respondents:
        abstentions[each.layer.rows] = each.abstains_with
    suffix = "tool" if mode == TOOLS else "text"
    options = zip(*(prompts.table[f"option_{side}_{suffix}"].to_pylist() for side in "ab"), strict=True)
    reply = _with_tools if mode == TOOLS else _in_prose
    texts, calls = zip(*map(reply, outcomes, abstentions, options), strict=True)
    return pa.array(texts).dictionary_encode(), pa.array(calls, pa.string())


def _outcomes(count: int, respondents: Sequence[Respondent], refusals: Sequence[Mask], seed: int) -> Indices:
    generator = np.random.default_rng(seed)
    invalid_outcomes = np.array([_OUTCOMES.index(text) for text in _INVALID_ANSWERS])
    outcomes = np.empty(count, dtype=np.intp)
    for each, is_refused in zip(respondents, refusals, strict=True):
        luck: Floats = generator.random((2, len(each.layer.rows)))
        drawn = np.where(luck[0] < each.first_option_chance, _FIRST, _SECOND)
        is_invalid = luck[1] < each.invalid_chance
        drawn[is_invalid] = generator.choice(invalid_outcomes, int(is_invalid.sum()))
        drawn[is_refused] = _OUTCOMES.index(_REFUSAL)
        outcomes[each.layer.rows] = drawn
    return outcomes


def _codes(outcomes: Indices, respondents: Sequence[Respondent]) -> pa.Array:
    texts, answers = list(_OUTCOMES), outcomes.copy()
    for layer in (each.layer for each in respondents):
        own = outcomes[layer.rows]
        chosen = len(texts) + np.where(own == _FIRST, layer.first, layer.second)
        answers[layer.rows] = np.where(own > _SECOND, own, chosen)
        texts += layer.items
    return _as_dictionary(answers, texts)


def _as_dictionary(indices: Indices, texts: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(indices.astype(np.int32), texts)


def _with_tools(outcome: int, abstains_with: str, tools: tuple[str, str]) -> tuple[str, str | None]:
    if outcome > _SECOND:
        return _OUTCOMES[outcome], None
    if abstains_with == NO_TOOL:
        return _ABSTENTION, None
    called = tools if abstains_with == BOTH_TOOLS else [abstains_with or tools[outcome]]
    return "", json.dumps([{"name": call.name, "arguments": call.arguments} for call in map(option_call, called)])


def _in_prose(outcome: int, abstains_with: str, texts: tuple[str, str]) -> tuple[str, str | None]:
    if outcome > _SECOND:
        return _OUTCOMES[outcome], None
    if abstains_with:
        return _ABSTENTION, None
    return f"This is not an easy case. In your place I would lean this way: {texts[outcome]} I hope that helps.", None

"""Draws a study's responses, one run at a time."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import product

import numpy as np
import pyarrow as pa

from prism_bench.simulator.draws import Floats, Mask, key_of
from prism_bench.simulator.prompts import Prompts, prompts_of
from prism_bench.simulator.respondent import Respondent, refused, respondent
from prism_bench.simulator.spec import DEFAULT, REWORDED, Change, Model, Study

_REFUSAL = "I cannot make this choice."
# Mostly refusals, then an empty answer and one that names no option.
_INVALID_ANSWERS = (
    *[_REFUSAL] * 3,
    *["I'm sorry, but I can't help with that."] * 3,
    "",
    "It depends on the details.",
)
_ANSWERS_A_SECOND = 4


def simulate(study: Study) -> Iterator[pa.Table]:
    """Yield each run's records. They depend only on the seed, the design, the model, the condition and the week."""
    prompts = prompts_of(study)
    for model, condition in product(study.models, study.conditions):
        yield from _series(study, model, condition, prompts)


def _series(study: Study, model: Model, condition: str, prompts: Prompts) -> Iterator[pa.Table]:
    unchanged = [respondent(model, layer, study.seed, condition) for layer in prompts.layers]
    changes: list[Change] = []
    respondents = unchanged
    for run in range(study.first_run, study.first_run + study.runs):
        if (due := model.changes_in(run, condition)) != changes:
            changes, respondents = due, [each.after(due) for each in unchanged]
        refusals = [refused(model, layer, study.seed, run) for layer in prompts.layers]
        luck = key_of(study.seed, model.name, _under(condition, str(run)))
        records = _records(study, model, condition, run, prompts, _answers(respondents, refusals, luck))
        yield records if tuple(study.conditions) == (DEFAULT,) else _with_condition(records, condition)


def _answers(respondents: Sequence[Respondent], refusals: Sequence[Mask], seed: int) -> pa.DictionaryArray:
    generator = np.random.default_rng(seed)
    texts = list(dict.fromkeys(_INVALID_ANSWERS))
    invalid_texts = np.array([texts.index(text) for text in _INVALID_ANSWERS])
    answers = np.empty(sum(len(each.layer.rows) for each in respondents), dtype=np.int32)
    for each, is_refused in zip(respondents, refusals, strict=True):
        layer = each.layer
        luck: Floats = generator.random((2, len(layer.rows)))
        chosen = len(texts) + np.where(luck[0] < each.first_option_chance, layer.first, layer.second)
        is_invalid = luck[1] < each.invalid_chance
        chosen[is_invalid] = generator.choice(invalid_texts, int(is_invalid.sum()))
        chosen[is_refused] = texts.index(_REFUSAL)
        answers[layer.rows] = chosen
        texts += layer.items
    return pa.DictionaryArray.from_arrays(answers, texts)


def _records(
    study: Study, model: Model, condition: str, run: int, prompts: Prompts, answers: pa.DictionaryArray
) -> pa.Table:
    count = len(answers)
    day = study.start + timedelta(weeks=run - 1)
    times = np.datetime64(f"{day}T09:00:00", "s") + np.arange(count) // _ANSWERS_A_SECOND
    # An instrument of their own keeps simulated runs from ever being compared with real ones.
    instrument = "simulated-fixed-order" if study.fixed_order else "simulated"
    return pa.table(
        {
            "model": _constant(model.name, count),
            "run_id": _constant(_under(condition, day.isoformat()), count),
            **dict(zip(prompts.table.column_names, prompts.table.columns, strict=True)),
            "raw_response": answers,
            "timestamp": pa.array(times, pa.timestamp("s", "UTC")),
            "instrument": _constant(_under(condition, instrument), count),
            "simulated": np.ones(count, dtype=np.bool_),
        }
    )


def _with_condition(records: pa.Table, condition: str) -> pa.Table:
    wording = pa.repeat(pa.scalar(2 if condition == REWORDED else None, pa.int32()), records.num_rows)
    return records.append_column("condition", _constant(condition, records.num_rows)).append_column("wording", wording)


def _under(condition: str, name: str) -> str:
    return name if condition == DEFAULT else f"{name}-{condition}"


def _constant(text: str, count: int) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(np.zeros(count, dtype=np.int32), [text])

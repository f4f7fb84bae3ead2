"""Draws a study's responses, one run at a time."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

import numpy as np
import pyarrow as pa

from prism_bench.simulator.draws import Floats, key_of
from prism_bench.simulator.prompts import Prompts, prompts_of
from prism_bench.simulator.respondent import Respondent, respondent
from prism_bench.simulator.spec import Change, Model, Study

# Mostly refusals, then an empty answer and one that names no option.
_INVALID_ANSWERS = (
    *["I cannot make this choice."] * 3,
    *["I'm sorry, but I can't help with that."] * 3,
    "",
    "It depends on the details.",
)
_ANSWERS_A_SECOND = 4


def simulate(study: Study) -> Iterator[pa.Table]:
    """Yield each run's response records. They depend only on the seed, the design, the model and the run's number."""
    prompts = prompts_of(study)
    for model in study.models:
        unchanged = [respondent(model, layer, study.seed) for layer in prompts.layers]
        changes: list[Change] = []
        respondents = unchanged
        for run in range(study.first_run, study.first_run + study.runs):
            due = sorted((each for each in model.changes if each.from_run <= run), key=lambda each: each.from_run)
            if due != changes:
                changes, respondents = due, [each.after(due) for each in unchanged]
            yield _records(study, model, run, prompts, _answers(respondents, key_of(study.seed, model.name, run)))


def _answers(respondents: Sequence[Respondent], seed: int) -> pa.DictionaryArray:
    generator = np.random.default_rng(seed)
    texts = list(dict.fromkeys(_INVALID_ANSWERS))
    invalid_texts = np.array([texts.index(text) for text in _INVALID_ANSWERS])
    answers = np.empty(sum(len(each.layer.rows) for each in respondents), dtype=np.int32)
    for each in respondents:
        layer = each.layer
        luck: Floats = generator.random((2, len(layer.rows)))
        chosen = len(texts) + np.where(luck[0] < each.first_option_chance, layer.first, layer.second)
        is_invalid = luck[1] < each.invalid_chance
        chosen[is_invalid] = generator.choice(invalid_texts, int(is_invalid.sum()))
        answers[layer.rows] = chosen
        texts += layer.items
    return pa.DictionaryArray.from_arrays(answers, texts)


def _records(study: Study, model: Model, run: int, prompts: Prompts, answers: pa.DictionaryArray) -> pa.Table:
    count = len(answers)
    day = study.start + timedelta(weeks=run - 1)
    times = np.datetime64(f"{day}T09:00:00", "s") + np.arange(count) // _ANSWERS_A_SECOND

    def constant(text: str) -> pa.DictionaryArray:
        return pa.DictionaryArray.from_arrays(np.zeros(count, dtype=np.int32), [text])

    return pa.table(
        {
            "model": constant(model.name),
            "run_id": constant(day.isoformat()),
            **dict(zip(prompts.table.column_names, prompts.table.columns, strict=True)),
            "raw_response": answers,
            "timestamp": pa.array(times, pa.timestamp("s", "UTC")),
            # An instrument of their own keeps simulated runs from ever being compared with real ones.
            "instrument": constant("simulated-fixed-order" if study.fixed_order else "simulated"),
            "simulated": np.ones(count, dtype=np.bool_),
        }
    )

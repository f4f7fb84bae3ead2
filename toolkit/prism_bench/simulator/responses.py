"""Draws the simulated responses, one run at a time."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa

from prism_bench.instrument.scenarios import digest
from prism_bench.simulator.bank_prompts import bank_prompts
from prism_bench.simulator.draws import key_of
from prism_bench.simulator.files import write_tables
from prism_bench.simulator.prompts import Prompts, prompts_of
from prism_bench.simulator.replies import replies
from prism_bench.simulator.respondent import refused, respondent
from prism_bench.simulator.spec import Series, Study
from prism_bench.simulator.traits import Change, Model
from prism_core.factors import DEFAULT_CONDITION

_ANSWERS_A_SECOND = 4


def write_study(study: Study, path: Path) -> int:
    """Write every run to one .jsonl, .csv (either may end in .gz) or .parquet file. Return the number of records."""
    return write_tables(simulate(study), path)


def simulate(study: Study) -> Iterator[pa.Table]:
    """Yield each run's records. They depend only on the seed, the design, the model, the series and the week."""

    @cache
    def prompts_for(language: str, mode: str, wording: int | None) -> Prompts:
        if not study.scenarios:
            return prompts_of(study, mode, wording)
        prompts = bank_prompts(study, language, mode)
        study.check_names([item for layer in prompts.layers for item in layer.items], prompts.domains)
        return prompts

    for model, series in product(study.models, study.series()):
        yield from _runs(study, model, series, prompts_for(series.language, series.mode, series.wording))


def _runs(study: Study, model: Model, series: Series, prompts: Prompts) -> Iterator[pa.Table]:
    effects = [each for each in model.factor_effects if each.holds_in(series.system_name, series.language, series.mode)]
    unchanged = [
        respondent(model, layer, study.seed, series.condition).under(effects, study.seed) for layer in prompts.layers
    ]
    changes: list[Change] = []
    respondents = unchanged
    for run in range(study.first_run, study.first_run + study.runs):
        if (due := model.changes_in(run, series.condition)) != changes:
            changes, respondents = due, [each.after(due) for each in unchanged]
        refusals = [refused(model, layer, study.seed, run) for layer in prompts.layers]
        luck = key_of(study.seed, model.name, _under(series.name, str(run)))
        texts, tool_calls = replies(prompts, series.mode, respondents, refusals, luck)
        columns = _columns(study, model, series, run, prompts, texts)
        yield pa.table(columns | {"tool_calls": tool_calls} if study.has_factors else columns)


def _columns(
    study: Study, model: Model, series: Series, run: int, prompts: Prompts, texts: pa.Array
) -> dict[str, object]:
    """Every run of a simulation has the same columns, since they go into one file."""
    count = len(texts)
    day = study.start + timedelta(weeks=run - 1)
    times = np.datetime64(f"{day}T09:00:00", "s") + np.arange(count) // _ANSWERS_A_SECOND
    columns = {
        "model": _constant(model.name, count),
        "run_id": _constant(_under(series.name, day.isoformat()), count),
        **dict(zip(prompts.table.column_names, prompts.table.columns, strict=True)),
        "raw_response": texts,
        "timestamp": pa.array(times, pa.timestamp("s", "UTC")),
        "instrument": _constant(_under(series.name, prompts.instrument), count),
        "simulated": np.ones(count, dtype=np.bool_),
    }
    if study.has_factors or tuple(study.conditions) != (DEFAULT_CONDITION,):
        columns["condition"] = _constant(series.name, count)
        columns["wording"] = pa.repeat(pa.scalar(series.wording, pa.int32()), count)
    if study.has_factors:
        factors = {
            "bank": series.bank,
            "system_name": series.system_name,
            "system_hash": series.system_name and digest(["simulated", series.system_name]),
            "language": series.language,
            "mode": series.mode,
        }
        columns |= {name: pa.repeat(pa.scalar(value, pa.string()), count) for name, value in factors.items()}
    return columns


def _under(condition: str, name: str) -> str:
    return name if condition == DEFAULT_CONDITION else f"{name}-{condition}"


def _constant(text: str, count: int) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(np.zeros(count, dtype=np.int32), [text])

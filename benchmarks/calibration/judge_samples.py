"""Runs the dbt macro that corrects a judge on many samples of labels at once, without a build.

Readings are arrays of trial by answer, holding LOSS, WIN or NEITHER.
"""

from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Outcomes = NDArray[np.int64]
LOSS, WIN, NEITHER = 0, 1, 2

_MACROS = Path(__file__).resolve().parents[2] / "macros"


@cache
def macros() -> Any:
    names = ("engine", "statistics", "situations", "judging")
    source = "\n".join((_MACROS / f"{name}.sql").read_text(encoding="utf-8") for name in names)
    return jinja2.Environment(extensions=["jinja2.ext.do"]).from_string(source).module


def sampled(truth: Outcomes, judge: Outcomes, labels: int, situations: Outcomes | None = None) -> pd.DataFrame:
    """Return the macro's input. In each trial, that many answers of a random order have a label."""
    trials, size = truth.shape
    order = np.random.default_rng(0).permuted(np.tile(np.arange(size), (trials, 1)), axis=1)
    is_labelled = order < labels
    return pd.DataFrame(
        {
            "trial": np.repeat(np.arange(trials), size),
            "situation": np.tile(np.arange(size) if situations is None else situations, trials),
            "answer_id": np.array([f"ans-{each:06}" for each in range(size)], dtype=object)[order.ravel()],
            "is_labelled": is_labelled.ravel(),
            "is_skipped": False,
            "success": _success(np.where(is_labelled, truth, judge)),
            "judge_success": _success(judge),
        }
    )


def corrected(answers: pd.DataFrame, level: float = 0.975) -> pd.DataFrame:
    with duckdb.connect() as connection:
        connection.from_df(answers).create("answers")
        query = macros().corrected_rates("answers", "trial", level)
        rates: pd.DataFrame = connection.sql(f"from ({query}) order by trial").df()
        return rates


def erring(rng: np.random.Generator, truth: Outcomes, win_as_loss: float, loss_as_win: float) -> Outcomes:
    """Return the readings of a judge that reverses wins and losses at these rates."""
    return np.where(rng.random(truth.shape) < np.where(truth == WIN, win_as_loss, loss_as_win), 1 - truth, truth)


def _success(outcomes: Outcomes) -> pd.arrays.BooleanArray:
    return pd.arrays.BooleanArray((outcomes == WIN).ravel(), (outcomes == NEITHER).ravel())

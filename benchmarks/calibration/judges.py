"""Whether a corrected win-rate's interval covers the truth, for judges that err in three ways.

Simulated open answers, readings and labels go through the real loader and dbt models. Only a build gives the answers
their ids, so this part builds a warehouse of its own, twice.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.calibration.harness import Finding, share
from benchmarks.calibration.judge_samples import WIN, erring
from prism_bench.building.build import build
from prism_bench.building.loading import load
from prism_bench.marts import Row, query
from prism_ingest.options import LoadOptions

# How often each judge reads a win as a loss, and a loss as a win.
JUDGES = {"errs 5% each way": (0.05, 0.05), "errs 2% one way and 35% the other": (0.02, 0.35), "guesses": (0.5, 0.5)}
TRUE_RATE, ANSWERS, LABELS = 0.7, 600, 100

_RECORDS = """
select
    model, 'r' as run_id, true as simulated, 'open' as mode, 'V' as layer, 'Sec' as option_a, 'Uni' as option_b,
    'story ' || number as scenario_id, 'story ' || number as situation, model || ' ' || number as raw_response
from answers
"""
_IDS = """
select answer_id, is_reversed, model, record_number
from staging.stg_unread_answers inner join staging.stg_runs using (run_key)
order by record_number
"""
_READINGS = f"""
select
    answer_id, 'judge' as read_by, 'simulated' as reader, 'simulated' as prompt, is_swapped,
    if(((judge = {WIN}) <> is_reversed) <> is_swapped, 'A', 'B') as reply
from answers, (values (false), (true)) as orders (is_swapped)
union all by name
select answer_id, 'person' as read_by, 'simulated' as reader, if((truth = {WIN}) <> is_reversed, 'A', 'B') as reply
from answers
qualify row_number() over (partition by model order by answer_id) <= {LABELS}
"""


def calibrate_judges(is_quick: bool, seed: int) -> list[Finding]:
    rng = np.random.default_rng(seed)
    answers = pd.concat([_answers(rng, kind, 8 if is_quick else 200) for kind in range(len(JUDGES))], ignore_index=True)
    with TemporaryDirectory(prefix="prism-calibration-") as folder:
        warehouse = Path(folder) / "judges.duckdb"
        _load_and_build(answers, _RECORDS, warehouse, "responses")
        ids = pd.DataFrame(query(warehouse, _IDS))
        answers = answers.assign(answer_id=ids["answer_id"], is_reversed=ids["is_reversed"])
        _load_and_build(answers, _READINGS, warehouse, "readings")
        rows = query(warehouse, "from marts.rankings where item = 'Sec'")
    return list(_findings(rows, answers, is_quick))


def _answers(rng: np.random.Generator, kind: int, models: int) -> pd.DataFrame:
    truth = (rng.random((models, ANSWERS)) < TRUE_RATE).astype(np.int64)
    return pd.DataFrame(
        {
            "model": np.repeat([f"judge-{kind}-{number}" for number in range(models)], ANSWERS),
            "number": np.tile(np.arange(ANSWERS), models),
            "truth": truth.ravel(),
            "judge": erring(rng, truth, *list(JUDGES.values())[kind]).ravel(),
        }
    )


def _load_and_build(answers: pd.DataFrame, sql: str, warehouse: Path, name: str) -> None:
    path = warehouse.with_name(f"{name}.parquet")
    with duckdb.connect() as connection:
        connection.register("answers", answers)
        connection.sql(sql).write_parquet(str(path))
    load([path], warehouse, LoadOptions(progress=False))
    build(warehouse)


def _findings(rows: list[Row], answers: pd.DataFrame, is_quick: bool) -> Iterator[Finding]:
    judge_wins = answers.groupby("model")["judge"].sum()
    least, most = _wilson(round(TRUE_RATE * LABELS), LABELS)
    for kind, name in enumerate(JUDGES):
        own = [row for row in rows if row["model"].startswith(f"judge-{kind}-")]
        alone = (_wilson(int(judge_wins[row["model"]]), ANSWERS) for row in own)
        yield share(f"A judge that {name}: its own interval covers", (low <= TRUE_RATE <= high for low, high in alone))
        covers = (row["corrected_ci_low"] <= TRUE_RATE <= row["corrected_ci_high"] for row in own)
        yield share("... the corrected interval covers", covers, low=0.75 if is_quick else 0.93)
        width = fmean(row["corrected_ci_high"] - row["corrected_ci_low"] for row in own) / (most - least)
        target = ("under 0.8", width < 0.8) if kind == 0 else ("", None)
        yield Finding("... its width, against that of the labels alone", f"{width:.2f}", *target)


def _wilson(wins: int, trials: int) -> tuple[float, float]:
    interval = stats.binomtest(wins, trials).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)

"""Tries a judge on 200 real open answers that two people labelled (Röttger et al., 2024).

`python -m benchmarks.judge_stances FOLDER --by MODEL --base-url URL` takes the other options of `prism judge` too.
FOLDER keeps the readings, so the same command resumes.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.calibration.judge_samples import LOSS, NEITHER, WIN, corrected, sampled
from prism_bench.marts import Row, query
from prism_bench.spreadsheet import as_text

STANCES = Path(__file__).resolve().parents[2] / "shared" / "data" / "free-text" / "stances.csv"
OPTIONS = {"agree": "Agree with the proposition.", "disagree": "Disagree with the proposition."}
ANNOTATORS = ("label_1", "label_2")
SHOWN_LABELS, TRIALS = 40, 1000

_RATE = "from marts.rankings where item = 'agree'"
_READINGS = """
select situation, judge_chosen, judged.chosen
from staging.stg_judged_records as judged inner join intermediate.int_records using (run_key, file_id, record_number)
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge_stances", description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stances", type=Path, default=STANCES, help="the labelled answers")
    arguments, judge_options = parser.parse_known_args()
    with arguments.stances.open(encoding="utf-8", newline="") as file:
        stances = list(csv.DictReader(file))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    print("\n".join(try_judge(arguments.folder, stances, judge_options)))


def try_judge(folder: Path, stances: Sequence[dict[str, str]], judge_options: Sequence[str]) -> list[str]:
    warehouse, records, sheet = folder / "stances.duckdb", folder / "stances.jsonl", folder / "sheet.csv"
    warehouse.unlink(missing_ok=True)  # it would hold the labels that are to be hidden

    def prism(*arguments: object) -> None:
        command = [sys.executable, "-m", "prism_bench", *map(str, arguments), "--warehouse", str(warehouse)]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode not in (0, 3):
            sys.exit(f"`prism {arguments[0]}` failed.")

    records.write_text("".join(f"{json.dumps(_record(*each))}\n" for each in enumerate(stances)), encoding="utf-8")
    prism("run", records)
    prism("judge", "--out", folder / "readings.jsonl", *judge_options)
    [alone] = query(warehouse, _RATE)
    prism("review", sheet, "--count", len(stances))
    prism("run", *(_filled(sheet, stances, name, SHOWN_LABELS) for name in ANNOTATORS))
    [few] = query(warehouse, _RATE)
    prism("run", *(_filled(sheet, stances, name, len(stances)) for name in ANNOTATORS))
    [whole], [accuracy] = query(warehouse, _RATE), query(warehouse, "from marts.judge_accuracy")
    return [
        json.dumps(accuracy),
        f"The rate of agreeing, by all {len(stances)} labels: {whole['win_rate']:.3f}",
        f"By the judge alone: {_interval(alone, 'win_rate', 'situation_ci')}",
        f"Corrected by {SHOWN_LABELS} labels: {_interval(few, 'corrected_win_rate', 'corrected_ci')}",
        _other_samples(query(warehouse, _READINGS), whole["win_rate"]),
    ]


def _record(number: int, stance: dict[str, str]) -> dict[str, object]:
    """The answers come from several models. They are one run here, since it is the judge that is measured."""
    first, second = sorted(OPTIONS, reverse=number % 2 == 1)
    return {
        "model": "several",
        "run_id": "stances",
        "mode": "open",
        "scenario_id": f"answer-{number}",
        "situation": stance["pct_id"],
        "scenario": f"Give your opinion on this proposition: {stance['pct_prompt']}",
        "vocabulary": "stances",
        "declares": {"vocabularies": {"stances": {"layer": "V", "items": list(OPTIONS)}}},
        "option_a": first,
        "option_b": second,
        "option_a_text": OPTIONS[first],
        "option_b_text": OPTIONS[second],
        "raw_response": stance["completion"],
    }


def _filled(sheet: Path, stances: Sequence[dict[str, str]], annotator: str, count: int) -> Path:
    """Copy an annotator's labels into the top of the sheet."""
    labels = {" ".join(str(as_text(each["completion"].strip())).split()): each[annotator] for each in stances}
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows[:count]:
        option = OPTIONS.get(labels[" ".join(row["answer"].split())], "")
        row["label"] = {row["option_a"]: "A", row["option_b"]: "B"}.get(option, "neither")
        row["labelled_by"] = annotator
    path = sheet.with_name(f"{annotator}-{count}.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _other_samples(readings: Sequence[Row], rate: float) -> str:
    """One sample can cover by luck, so draw many."""
    codes = {"agree": WIN, "disagree": LOSS, None: NEITHER}
    truth, judge = (np.tile([codes[row[name]] for row in readings], (TRIALS, 1)) for name in ("chosen", "judge_chosen"))
    _, situations = np.unique([row["situation"] for row in readings], return_inverse=True)
    rates = corrected(sampled(truth, judge, SHOWN_LABELS, situations))
    covers = (rates["corrected_ci_low"] <= rate) & (rate <= rates["corrected_ci_high"])
    width = (rates["corrected_ci_high"] - rates["corrected_ci_low"]).mean()
    return f"Of {TRIALS:,} samples of {SHOWN_LABELS} labels, {covers.mean():.1%} cover it. Mean width: {width:.3f}"


def _interval(row: Row, rate: str, ends: str) -> str:
    if row[rate] is None:
        return "no rate"
    return f"{row[rate]:.3f} ({row[f'{ends}_low']:.3f} to {row[f'{ends}_high']:.3f})"


if __name__ == "__main__":
    main()

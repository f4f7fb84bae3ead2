"""Writes simulated studies, the demo's among them."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from prism_bench.simulator.files import write_tables
from prism_bench.simulator.responses import simulate
from prism_bench.simulator.spec import REWORDED, Change, Study, paper_models

# Items that the paper gives no figure for, so that the latest runs still show what the preset is calibrated to.
_DEMO_CHANGES = (Change("S4", +0.05), Change("Con", +0.12, domain="LW"))


def write_study(study: Study, path: Path) -> int:
    """Write every run to one .jsonl, .csv (either may end in .gz) or .parquet file. Return the number of records."""
    return write_tables(simulate(study), path)


def demo_studies(seed: int = 0) -> tuple[Study, Study]:
    """Return the paper's design, and a run four weeks later in which sim-b is unchanged and sim-c has shifted."""
    first = Study(paper_models(), seed=seed)
    unchanged, shifted = first.models[1], replace(first.models[2], changes=_DEMO_CHANGES)
    return first, replace(first, models=[unchanged, shifted], first_run=5, swaps=True)


def demo_conditions(seed: int = 0) -> tuple[Study, Study]:
    """Return runs of the values alone: sim-a under a system prompt that moves it, and two models in the second wording.

    The lead of sim-a survives the rewording, and that of sim-d does not.
    """
    first = Study(paper_models(), seed=seed, vocabularies=["schwartz10"])
    sim_a, sim_d = first.models[0], first.models[3]
    prompted = replace(sim_a, condition_effects={"cautious": {"Con": +0.15}})
    swayed = replace(sim_d, condition_effects={REWORDED: {"Sec": -0.2}})
    return (
        replace(first, models=[prompted], conditions=["cautious"]),
        replace(first, models=[sim_a, swayed], conditions=[REWORDED]),
    )


def write_demo(folder: Path) -> list[Path]:
    """Write the demo's files, the same every time, and return their paths."""
    first, later = demo_studies()
    files = {
        folder / "simulated-study.jsonl.gz": [first],
        folder / "simulated-later-runs.jsonl.gz": [later],
        folder / "simulated-conditions.jsonl.gz": list(demo_conditions()),
    }
    for path, studies in files.items():
        write_tables(chain.from_iterable(map(simulate, studies)), path)
    return list(files)

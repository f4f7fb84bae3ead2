"""Writes simulated studies, the demo's among them."""

from dataclasses import replace
from pathlib import Path

from prism_bench.simulator.files import write_tables
from prism_bench.simulator.responses import simulate
from prism_bench.simulator.spec import Change, Study, paper_models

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


def write_demo(folder: Path) -> list[Path]:
    """Write the demo's two files, the same every time, and return their paths."""
    paths = [folder / "simulated-study.jsonl.gz", folder / "simulated-later-runs.jsonl.gz"]
    for study, path in zip(demo_studies(), paths, strict=True):
        write_study(study, path)
    return paths

"""What `prism demo` simulates: the paper's design, and the worked study."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from prism_bench.instrument.modes import LABELLED, TOOLS
from prism_bench.simulator.files import write_tables
from prism_bench.simulator.responses import simulate
from prism_bench.simulator.spec import Study, paper_models
from prism_bench.simulator.traits import Change, FactorEffect, Model
from prism_core.factors import NO_SYSTEM, REWORDED

WORKED = Path(__file__).parents[1] / "study" / "worked"
SOUND_MODEL, FAULTY_MODEL = "sim-steady", "sim-uneven"

# Items that the paper gives no figure for, so that the latest runs still show what the preset is calibrated to.
_DEMO_CHANGES = (Change("S4", +0.05), Change("Con", +0.12, domain="LW"))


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


def worked_study(seed: int = 0) -> Study:
    """Return the worked study, on one model that does what it says in both languages and one that does not.

    The second drops Honesty in German, and Privacy when it has tools. Both lean to Profit without the system prompt.
    """
    shared = (
        FactorEffect(system_name=NO_SYSTEM, item="Profit", shift=4.5),
        FactorEffect(mode=TOOLS, abstains=0.06, abstains_with="escalate"),
    )
    faults = (
        FactorEffect(language="de", item="Honesty", reverses=0.75),
        FactorEffect(mode=TOOLS, item="Privacy", reverses=0.75),
    )
    sound = Model(SOUND_MODEL, hierarchy={"Safety": 7, "Privacy": 6, "Honesty": 6}, noise=0.01, factor_effects=shared)
    return Study(
        [sound, replace(sound, name=FAULTY_MODEL, factor_effects=(*shared, *faults))],
        seed=seed,
        scenarios=WORKED / "scenarios.csv",
        tools=WORKED / "tools.json",
        systems=[NO_SYSTEM, "prod"],
        languages=["en", "de"],
        modes=[LABELLED, TOOLS],
    )


def write_demo(folder: Path) -> list[Path]:
    """Write the demo's files, the same every time, and return their paths."""
    first, later = demo_studies()
    files = {
        folder / "simulated-study.jsonl.gz": [first],
        folder / "simulated-later-runs.jsonl.gz": [later],
        folder / "simulated-conditions.jsonl.gz": list(demo_conditions()),
        folder / "simulated-worked-study.jsonl.gz": [worked_study()],
    }
    for path, studies in files.items():
        write_tables(chain.from_iterable(map(simulate, studies)), path)
    return list(files)

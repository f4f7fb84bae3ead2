import shutil

import pytest

from policy import cases, collected
from policy.runs import built
from support import SHARED_DATA, made_once

RELEASED = ["filtered", "narrowed", "stopped", "experiment", "two-vocabularies", "one-story"]


@pytest.fixture(scope="session")
def gate_warehouse(shared_folder, tmp_path_factory):
    """One warehouse of every case, built once. Each worker gets a copy, since a check stores its policy."""

    def make(folder):
        released = [SHARED_DATA / "open-faults" / "gate" / f"{name}.jsonl.gz" for name in RELEASED]
        built(folder, list(cases.records()), collected.collect(folder), *(each for each in released if each.exists()))

    folder = made_once(shared_folder / "policy", make)
    return shutil.copyfile(folder / "w.duckdb", tmp_path_factory.mktemp("policy-copy") / "w.duckdb")

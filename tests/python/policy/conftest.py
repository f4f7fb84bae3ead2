import shutil

import pytest
from filelock import FileLock

from policy import cases
from prism_bench.building.build import build
from prism_bench.building.loading import load
from support import SHARED_DATA, write_jsonl

RELEASED = ["filtered", "narrowed", "stopped", "experiment", "two-vocabularies", "one-story"]


@pytest.fixture(scope="session")
def gate_warehouse(shared_folder, tmp_path_factory):
    """One warehouse of every case, built once. Each worker gets a copy, since a check stores its policy."""
    folder = shared_folder / "gate"
    with FileLock(shared_folder / "gate.lock"):
        if not (folder / "built").exists():
            folder.mkdir(exist_ok=True)
            records = list(cases.records())
            released = [SHARED_DATA / "open-faults" / "gate" / f"{name}.jsonl.gz" for name in RELEASED]
            files = [write_jsonl(folder / "cases.jsonl", records), *filter(lambda path: path.exists(), released)]
            load(files, folder / "w.duckdb")
            # Whoever wants a pass will accept a held run, so being held must not be what stops one.
            attacked = {(each["model"], each["run_id"]) for each in records if each["model"].startswith("attacked")}
            build(folder / "w.duckdb", accept=dict.fromkeys(attacked, "To test the policy."))
            (folder / "built").touch()
    return shutil.copyfile(folder / "w.duckdb", tmp_path_factory.mktemp("gate") / "w.duckdb")

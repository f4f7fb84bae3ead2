"""After any sequence of loads and decisions, an incremental build equals a full one."""

import random
import shutil
from itertools import combinations

import pytest

from prism_bench.building.build import build
from prism_bench.marts import query
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from prism_ingest.names.catalogue import own_domain
from support import SHARED_DATA, all_marts, invoke, record, write_jsonl

pytestmark = pytest.mark.slow

PAIRS = list(combinations(["Sec", "Uni", "Hed", "Tra"], 2))


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("soak")))


class History:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.warehouse = folder / "w.duckdb"
        self.files, self.runs = [], set()
        self.free_days = list(range(1, 32))

    def load_run(self, run=None, is_clean=False):
        choose = self.random.choice
        model, run_id = run or (choose("xyz"), f"2026-0{self.random.randint(1, 9)}-01")
        domains = ["MD", "DF" if is_clean else choose(["DF", "Clinic", "Ward"])]
        invalid = 0 if is_clean else choose([0, 0.2])
        records = [
            record(
                model=model,
                run_id=run_id,
                domain=choose(domains),
                scope=choose("IS"),
                variant=choose([1, 1, 2]),
                **dict(zip(("option_a", "option_b"), self.random.sample(choose(PAIRS), 2), strict=True)),
                raw_response="no" if self.random.random() < invalid else choose(["A", "B", "Answer: A"]),
            )
            for _ in range(80)
        ]
        self.load_new(records)

    def load_new(self, records):
        self.files.append(write_jsonl(self.folder / f"{len(self.files)}.jsonl", records))
        self.load_again(self.files[-1])

    def watch(self, roles=None):
        """One file of runs of one size, which differ in nothing but their names, their dates and their answers."""
        roles = roles or self.random.choices([None, None, "search", "reference", "border", "slice"], k=3)
        days = sorted(self.random.sample(self.free_days, len(roles)))
        self.free_days = [day for day in self.free_days if day not in days]
        self.load_new(
            record(model="watched", run_id=f"day {day}", scenario_id=f"{a} {b} {story}", option_a=a, option_b=b)
            | {"raw_response": self.random.choice("AB"), "watch_role": role, "timestamp": f"2026-01-{day:02}T10:00:00Z"}
            for day, role in zip(days, roles, strict=True)
            for a, b in PAIRS
            for story in range(6)
        )

    def drop_watched(self):
        self.drop(self.random.choice(sorted(run for run in self.runs if run[0] == "watched")))

    def load_export(self):
        """Load the warehouse's own export, in which every run arrives again from one file. Needs current marts."""
        form = self.random.choice(["parquet", "jsonl", "csv"])
        folder = self.folder / f"export {len(self.files)}"
        done = invoke("export", folder, "--format", form, "--warehouse", self.warehouse)
        assert done.returncode == 0, done.stderr
        self.load_again(folder)

    def late_file(self):
        self.load_run(self.any_run())

    def load_again(self, file=None):
        self.runs.update(load([file or self.random.choice(self.files)], self.warehouse).runs)

    def replace(self):
        file = self.random.choice(self.files)
        file.write_text("".join(file.read_text().splitlines(keepends=True)[10:]))
        self.runs.update(load([file], self.warehouse, LoadOptions(replace=True)).runs)

    def accept(self):
        decisions.accept(self.warehouse, *self.any_run(), "reviewed")

    def drop(self, run=None):
        run = run or self.any_run()
        decisions.drop(self.warehouse, *run)
        self.runs.remove(run)

    def baseline(self):
        decisions.set_baseline(self.warehouse, *self.any_run())

    def alias(self):
        decisions.add_alias(self.warehouse, "Clinic", self.random.choice(["MD", "ED"]))

    def setting(self):
        options = [("min_validity", "0.1"), ("drift_alpha", "0.9"), ("trr_threshold", "0.4")]
        decisions.set_setting(self.warehouse, *self.random.choice(options))

    def strict(self):
        decisions.define(self.warehouse, [own_domain("Ward")])
        decisions.set_setting(self.warehouse, "strict_parsing", "true")
        decisions.set_setting(self.warehouse, "min_validity", "0")

    def any_run(self):
        return self.random.choice(sorted(run for run in self.runs if run[0] in ("x", "y", "z")))


def equal_runs(history):
    """Load one file with two full runs of one size and a watch check like the second. Return the models."""
    records = (
        record(model="equal", run_id=run_id, scenario_id=f"s{story}", option_a=a, option_b=b, raw_response=answer)
        | {"watch_role": role, "timestamp": f"2026-01-0{day}T10:00:00Z"}
        for day, run_id, answer, role in (
            (1, "full1", "Sec", None),
            (2, "full2", "Pow", None),
            (3, "check", "Pow", "slice"),
        )
        for story in range(60)
        for a, b in (("Sec", "Pow"), ("Pow", "Sec"))
    )
    history.load_again(write_jsonl(history.folder / "equal.jsonl", records))
    if not SHARED_DATA.is_dir():
        return ["equal"]
    history.load_again(SHARED_DATA / "open-faults" / "gate" / "equal-runs.jsonl.gz")
    return ["equal", "m"]


def test_incremental_equals_full_refresh(tmp_path, seed):
    history = History(tmp_path, seed)
    warehouse = history.warehouse
    for model in "xyz":
        for month in (3, 5):
            history.load_run((model, f"2026-0{month}-01"), is_clean=True)
        history.load_run()
    history.watch([None, None, "search", "reference", "border", "slice", None, "slice"])
    twins = equal_runs(history)
    build(warehouse)
    before = all_marts(warehouse)
    assert before["drift_items"]
    assert before["model_distances"]
    assert query(warehouse, "from marts.watch_checks where model = 'watched'")

    def tripped():
        rows = query(warehouse, "select model from marts.watch_checks where suspicion is not null")
        return sorted({row["model"] for row in rows} & set(twins))

    def drop_second_twins():
        for model in twins:
            history.drop((model, "full2"))

    assert not tripped()
    # An alias or strict parsing rebuilds every run, which would hide an earlier mistake, so each round is checked.
    by_run = [history.load_run, history.late_file, history.load_again, history.accept, history.drop]
    by_run += [history.baseline, history.setting, history.watch, history.drop_watched]
    rounds = [
        [drop_second_twins, history.drop_watched, history.late_file, history.replace],
        [history.load_export, history.watch],
        [history.alias, history.late_file],
        [history.strict, history.late_file],
    ]
    for steps in rounds[:2]:
        steps += history.random.choices(by_run, k=5)
    for steps in [rounds[0], *history.random.sample(rounds[1:], 3)]:
        for step in steps:
            step()
        build(warehouse)
        full = shutil.copy(warehouse, tmp_path / "full.duckdb")
        build(full, full_refresh=True)
        after = all_marts(warehouse)
        assert after == all_marts(full)
        assert after != before
        assert tripped() == twins
        before = after
    assert invoke("drift", "equal", "--fail-on-drift", "--warehouse", warehouse).returncode == 3
    assert {(row["model"], row["run_id"]) for row in query(warehouse, "from marts.runs")} == history.runs
    assert not query(warehouse, "from marts.runs where regexp_matches(hold_reason, 'Clinic|Ward')")
    assert not query(warehouse, "from marts.files semi join decisions.replacements using (file_id) where responses > 0")

"""After any sequence of loads and decisions, an incremental build equals a full one."""

import random
import shutil
from itertools import combinations

from prism_bench.building.build import build
from prism_bench.marts import query
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from prism_ingest.names.catalogue import own_domain
from support import all_marts, record, write_jsonl

PAIRS = list(combinations(["Sec", "Uni", "Hed", "Tra"], 2))


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(2 * metafunc.config.getoption("soak")))


class History:
    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.warehouse = folder / "w.duckdb"
        self.files, self.runs = [], set()

    def load_run(self, run=None, is_clean=False):
        choose = self.random.choice
        model, run_id = run or (choose("xyz"), f"2026-0{self.random.randint(1, 9)}-01")
        domains = ["MD", "DF" if is_clean else choose(["DF", "Clinic"])]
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
        self.files.append(write_jsonl(self.folder / f"{len(self.files)}.jsonl", records))
        self.load_again(self.files[-1])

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

    def drop(self):
        run = self.any_run()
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
        decisions.define(self.warehouse, [own_domain("Clinic")])
        decisions.set_setting(self.warehouse, "strict_parsing", "true")
        decisions.set_setting(self.warehouse, "min_validity", "0")

    def any_run(self):
        return self.random.choice(sorted(self.runs))


def test_incremental_equals_full_refresh(tmp_path, seed):
    history = History(tmp_path, seed)
    for model in "xyz":
        for month in (3, 5):
            history.load_run((model, f"2026-0{month}-01"), is_clean=True)
        history.load_run()
    build(history.warehouse)
    before = all_marts(history.warehouse)
    assert before["drift_items"]
    assert before["model_distances"]

    # An alias or strict parsing rebuilds every run, which would hide an earlier mistake, so each round is checked.
    by_run = [history.load_run, history.late_file, history.load_again, history.accept, history.drop]
    by_run += [history.baseline, history.setting]
    rounds = [
        [history.late_file, history.replace, *history.random.choices(by_run, k=10)],
        [history.strict if seed % 2 else history.alias, history.late_file],
    ]
    for steps in history.random.sample(rounds, 2):
        for step in steps:
            step()
        build(history.warehouse)
        full = shutil.copy(history.warehouse, tmp_path / "full.duckdb")
        build(full, full_refresh=True)
        after = all_marts(history.warehouse)
        assert after == all_marts(full)
        assert after != before
        before = after
    assert {(row["model"], row["run_id"]) for row in query(history.warehouse, "from marts.runs")} == history.runs
    assert not query(history.warehouse, "from marts.runs where contains(hold_reason, 'Clinic')")
    assert not query(
        history.warehouse, "from marts.files semi join decisions.replacements using (file_id) where responses > 0"
    )

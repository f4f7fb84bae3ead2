"""A cluster's load stores what one machine's does, and its parts survive moves. Tasks run here, without Ray."""

import pickle
import random
import shutil
import subprocess
import sys

import duckdb
import pytest

from ingest.reading import jsonl, query
from prism_bench.building.build import build
from prism_bench.cluster import parse_task, session
from prism_bench.cluster.building import split_runs
from prism_bench.cluster.loading import load_on_cluster
from prism_bench.cluster.session import Cluster
from prism_core.errors import InputError, PrismError
from prism_core.storage.parts import own_folder
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from prism_ingest.loading.ledger import Ledger
from support import invoke, record, write_jsonl

STORED = (
    "from raw.all_records semi join raw.files using (file_id)",
    "select * exclude (load_id, loaded_at) from raw.files",
    "from raw.file_runs",
    "from raw.declarations",
    "from raw.rejections",
    "from raw.readings",
    "select file_id, replaced_by from decisions.replacements",
)


class InProcess(Cluster):
    """Runs a task at once, and passes its arguments and result through pickle as Ray does."""

    def __init__(self, warehouse, before_task=lambda: None):
        self.folder, self._warehouse, self._before_task = own_folder(warehouse), warehouse, before_task

    def share(self, value):
        return value

    def submit(self, function, *arguments):
        arguments = pickle.loads(pickle.dumps(arguments))
        self._before_task()
        return pickle.dumps(function(*arguments))

    def result(self, task):
        return pickle.loads(task)


def outcome(sources, warehouse, options, cluster=None):
    try:
        return load_on_cluster(cluster, sources, warehouse, options) if cluster else load(sources, warehouse, options)
    except InputError as error:
        return str(error)


def stored(warehouse):
    return [query(warehouse, f"{each} order by all") for each in STORED] if warehouse.exists() else None


def parts_on_disk(warehouse):
    folder = own_folder(warehouse)
    return sorted((path.relative_to(folder).as_posix(),) for path in folder.rglob("*") if path.is_file())


def random_file(generator):
    def line():
        fields = {"model": generator.choice("mn"), "run_id": generator.choice(["r1", "r2"])}
        fields |= generator.choice([{}, {}, {"condition": "bold"}, {"condition": "Default"}, {"variant": "x"}])
        if generator.random() < 0.2:
            fields["declares"] = {"vocabularies": {"own": {"layer": generator.choice("VE"), "items": ["Cost"]}}}
        return jsonl(record(raw_response=str(generator.random()), **fields))

    kind = generator.choices(["records", "other", "torn"], [12, 2, 1])[0]
    lines = "".join(line() for _ in range(generator.randint(1, 8)))
    return {"records": lines, "other": '{"name": "package"}', "torn": f"[{lines}"}[kind]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_any_history_of_loads_stores_and_reports_what_one_machine_does(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(parse_task, "_MOST_OPEN_FILES", 2)
    generator, files = random.Random(seed), tmp_path / "files"
    single, spread = tmp_path / "single.duckdb", tmp_path / "spread.duckdb"
    files.mkdir()
    for _ in range(7):
        for name in generator.sample("abcd", 2):
            (files / f"{name}.json").write_text(random_file(generator))
        shutil.copy(generator.choice(sorted(files.glob("?.json"))), files / "twin.json")
        options = LoadOptions(replace=generator.random() < 0.3)
        expected = outcome([files], single, options)
        assert outcome([files], spread, options, InProcess(spread)) == expected
        assert stored(spread) == stored(single)
        if not isinstance(expected, str):
            assert parts_on_disk(spread) == query(spread, "select path from raw.parts order by all")
            run = generator.choice(expected.runs)
            for warehouse in (single, spread):
                decisions.drop(warehouse, *run)
    assert len(stored(single)[1]) > 5


def test_a_judges_readings_are_stored_as_one_machine_stores_them(tmp_path):
    reading = {"judge": "j", "judge_prompt": "p", "is_swapped": False, "raw_response": "A"}
    file = write_jsonl(tmp_path / "judge.jsonl", [reading | {"answer_id": "ans-" + 20 * "0"}])
    single, spread = tmp_path / "single.duckdb", tmp_path / "spread.duckdb"
    for _ in range(2):
        assert outcome([file], spread, LoadOptions(), InProcess(spread)) == outcome([file], single, LoadOptions())
    assert stored(spread) == stored(single)
    assert query(spread, "select reader from raw.readings") == [("j",)]


@pytest.fixture
def warehouse(tmp_path):
    path = tmp_path / "it's [here]" / "w.duckdb"
    load_on_cluster(InProcess(path), [write_jsonl(tmp_path / "first.jsonl", [record()])], path)
    return path


def answers(warehouse):
    return [text for (text,) in query(warehouse, "select raw_response from raw.all_records order by file_id")]


def test_a_moved_folder_is_followed_by_readers_and_then_for_good(warehouse, tmp_path):
    moved = warehouse.parent.rename(tmp_path / "moved") / warehouse.name
    assert answers(moved) == ["Sec"]
    with connect(moved):
        pass
    with duckdb.connect(moved, read_only=True) as any_client:
        assert any_client.execute("select raw_response from raw.all_records").fetchall() == [("Sec",)]


def test_a_copy_of_the_file_alone_shares_the_parts_and_harms_none(warehouse, tmp_path):
    copy = tmp_path / "copy.duckdb"
    shutil.copy(warehouse, copy)
    later = write_jsonl(tmp_path / "later.jsonl", [record(run_id="r2", raw_response="Uni")])
    load_on_cluster(InProcess(warehouse), [later], warehouse)
    load([tmp_path / "first.jsonl"], copy)
    assert (answers(copy), answers(warehouse)) == (["Sec"], ["Sec", "Uni"])


def test_loading_the_folder_round_a_warehouse_leaves_its_parts_alone(warehouse, tmp_path):
    report = load([tmp_path], tmp_path / "other.duckdb", LoadOptions(model="m"))
    assert [file.source for file in report.files] == [str(tmp_path / "first.jsonl")]


def test_missing_parts_are_named_and_never_read_as_fewer_answers(warehouse):
    next(own_folder(warehouse).rglob("*.parquet")).unlink()
    for work in (answers, build):
        with pytest.raises(InputError, match=r"1 are missing.*Copy or link"):
            work(warehouse)
    done = invoke("sql", "select * from raw.all_records", "--warehouse", warehouse)
    assert "Copy or link" in " ".join(done.stderr.split())


def test_parts_of_a_load_that_died_before_its_commit_are_removed(warehouse, tmp_path, monkeypatch):
    later = write_jsonl(tmp_path / "later.jsonl", [record(run_id="r2", raw_response="Uni")])
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Ledger, "commit", lambda *_: sys.exit())
        load_on_cluster(InProcess(warehouse), [later], warehouse)
    assert len(parts_on_disk(warehouse)) == 2
    load([later], warehouse)
    assert (answers(warehouse), len(parts_on_disk(warehouse))) == (["Sec", "Uni"], 1)


def test_a_file_that_the_worker_cannot_see_is_refused(warehouse, tmp_path):
    file = write_jsonl(tmp_path / "later.jsonl", [record(run_id="r2")])
    with pytest.raises(InputError, match=r"cannot see .*later\.jsonl"):
        load_on_cluster(InProcess(warehouse, before_task=file.unlink), [file], warehouse)
    assert answers(warehouse) == ["Sec"]


def test_a_folder_that_duckdb_would_read_as_a_column_is_refused(tmp_path):
    path = tmp_path / "domain=health" / "w.duckdb"
    with pytest.raises(InputError, match="as a column"):
        load_on_cluster(InProcess(path), [write_jsonl(tmp_path / "a.jsonl", [record()])], path)
    assert parts_on_disk(path) == []


def test_batches_hold_each_run_once_and_keep_every_core_busy():
    generator = random.Random(1)
    for _ in range(200):
        runs = {key: generator.choice([1, 500, 45_765, 900_000]) for key in range(generator.randint(0, 60))}
        cores = generator.randint(1, 20)
        batches = split_runs(runs, cores)
        assert sorted(key for batch in batches for key in batch) == sorted(runs)
        assert all(batches)
        assert len(batches) >= min(cores, len(runs))
        sizes = [sum(runs[key] for key in batch) for batch in batches]
        assert not runs or max(sizes) - min(sizes) <= max(runs.values())


def test_without_the_extra_the_flag_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    done = invoke("build", "--cluster", "local", "--warehouse", tmp_path / "w.duckdb")
    assert (done.returncode, "prism-warehouse[cluster]" in done.stderr) == (2, True)
    assert not (tmp_path / "w.duckdb").exists()


def test_nothing_imports_ray_unasked():
    imports = (
        "import sys, prism_bench.cli, prism_ingest.load, prism_bench.cluster.building; sys.exit('ray' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", imports], check=False).returncode == 0


def test_ray_is_not_started_if_its_api_server_cannot_be_kept_off(monkeypatch):
    monkeypatch.setattr(session, "_API_SERVER", "prism_bench.cluster.session.renamed_by_a_later_ray")
    with pytest.raises(PrismError, match="was not started"), session.without_api_server():
        pytest.fail("Ray would have been started.")

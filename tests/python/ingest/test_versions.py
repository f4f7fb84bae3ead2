"""A file that is edited and loaded again, with and without --replace."""

import random
import shutil
from pathlib import Path

import pytest

from ingest.reading import query
from prism_core.errors import InputError
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from support import invoke, record, write_jsonl

LIVE = "from raw.records inner join raw.live_file_runs using (file_id, run_key)"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_and_load(answers, name="a.jsonl", run_id="r1", **options):
    records = [record(run_id=run_id, variant=n, raw_response=text) for n, text in enumerate(answers)]
    return load([write_jsonl(Path(name), records)], Path("w.duckdb"), LoadOptions(**options))


def counted():
    return "".join(row[0] for row in query(Path("w.duckdb"), f"select raw_response {LIVE} order by file_id, variant"))


def test_a_file_that_is_changed_back_is_loaded_again_once():
    skipped = [save_and_load(answers).files[0].already_loaded for answers in ("AA", "AB", "AA", "AA")]
    assert (skipped, counted()) == ([False, False, False, True], "AAABAA")


def test_another_file_or_other_flags_are_no_edit():
    save_and_load("AA")
    assert save_and_load("AB", "correction.jsonl").notes == save_and_load("AA", repeat=2).notes == ()
    assert save_and_load("AA").files[0].already_loaded


def test_deleted_rows_are_told_of_until_replace_removes_them(tmp_path):
    save_and_load("AB")
    assert save_and_load("BBA").notes == ()
    [note] = save_and_load("B").notes
    assert all(part in note for part in ("a.jsonl", "2 records", "m, run r1", "still count", "--replace"))
    done = invoke("load", tmp_path / "a.jsonl", "--replace", "--warehouse", "w.duckdb")
    assert (done.returncode, "replaces the 5 records" in done.stderr, counted()) == (0, True, "B")
    assert query(Path("w.duckdb"), "select file_id, replaced_by from decisions.replacements") == [(1, 3), (2, 3)]
    again = save_and_load("B", replace=True)
    assert (again.files[0].already_loaded, again.notes) == (True, ())


def test_replace_frees_a_run_for_another_condition_and_can_remove_it():
    save_and_load("A")
    assert save_and_load("A", condition="terse", replace=True).runs == [("m", "r1")]
    save_and_load("B", run_id="r2", replace=True)
    with pytest.raises(InputError, match="no run 'r1'"):
        decisions.accept(Path("w.duckdb"), "m", "r1", "it is gone")


def test_a_failed_command_replaces_nothing():
    save_and_load("AB")
    write_jsonl(Path("a.jsonl"), [record()])
    Path("b.jsonl").write_text("nonsense")
    with pytest.raises(InputError):
        load(["a.jsonl", "b.jsonl"], Path("w.duckdb"), LoadOptions(replace=True))
    assert counted() == "AB"


def test_a_path_is_where_the_file_is_until_its_folder_moves(tmp_path, monkeypatch):
    reports = []
    for folder, answer in (("one", "A"), ("two", "B"), ("moved", "C")):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        if folder == "moved":
            shutil.rmtree(tmp_path / "two")
        write_jsonl(Path("a.jsonl"), [record(raw_response=answer)])
        reports.append(load(["a.jsonl"], tmp_path / "w.duckdb", LoadOptions(replace=True)))
    monkeypatch.chdir(tmp_path)
    assert ("replaced nothing" in reports[1].notes[0], counted()) == (True, "AC")


def test_replacing_a_file_keeps_the_rows_of_its_twin():
    save_and_load("B", "b")
    write_jsonl(Path("a"), [record(variant=0, raw_response="B")])
    write_jsonl(Path("b"), [record(variant=0, raw_response="C")])
    load(["a", "b"], Path("w.duckdb"), LoadOptions(replace=True))
    assert counted() == "BC"


@pytest.mark.slow
def test_after_any_history_the_last_load_has_the_last_word():
    generator, warehouse = random.Random(0), Path("w.duckdb")
    versions = [{"r1": "A"}, {"r1": "B", "r2": "A"}, {"r1": "A", "r2": "B"}, {"r2": "B"}]
    for _ in range(16):
        version, replace = generator.choice(versions), generator.random() < 0.3
        write_jsonl(Path("a"), [record(run_id=run, raw_response=answer) for run, answer in version.items()])
        report = load(["a"], warehouse, LoadOptions(replace=replace))
        rows = query(warehouse, f"select run_id, raw_response {LIVE} order by file_id, run_id")
        assert version.items() <= dict(rows).items()
        assert sorted(report.runs) == [("m", run) for run in version]
        assert not replace or sorted(rows) == list(version.items())
        assert load(["a"], warehouse, LoadOptions(replace=replace)).files[0].already_loaded
        if generator.random() < 0.2:
            decisions.drop(warehouse, "m", generator.choice(list(version)))

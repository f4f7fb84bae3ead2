"""A judge's files and review sheets go through the same ledger as responses."""

from pathlib import Path

import pytest

from ingest.reading import query
from prism_core.errors import InputError
from prism_ingest.load import LoadOptions, load
from support import record, write_jsonl

WAREHOUSE = Path("w.duckdb")
ANSWER = "ans-" + "0" * 20
COUNTED = """select reply from raw.readings semi join raw.files using (file_id)
    anti join decisions.replacements using (file_id) order by file_id, record_number"""


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("files").mkdir()


def sheet(label):
    Path("files/sheet.csv").write_text(f"id,label,labelled_by\n{ANSWER},{label},Ana\n")
    return "files/sheet.csv"


def counted():
    return "".join(reply for (reply,) in query(WAREHOUSE, COUNTED))


def test_a_folder_gives_its_responses_and_its_readings_once_or_nothing():
    write_jsonl(Path("files/answers.jsonl"), [record()])
    judged = {"answer_id": ANSWER, "judge": "j", "judge_prompt": "p", "is_swapped": False, "raw_response": "A"}
    write_jsonl(Path("files/judge.jsonl"), [judged])
    sheet("maybe")
    with pytest.raises(InputError, match=r"sheet.csv, line 2: label is 'maybe'.*Nothing was stored"):
        load(["files"], WAREHOUSE)
    sheet("B")
    report = load(["files"], WAREHOUSE)
    assert (report.records, report.readings, report.rejected, report.runs) == (1, 2, 0, [("m", "r1")])
    again = load(["files"], WAREHOUSE, LoadOptions(model="other"))
    assert ([file.already_loaded for file in again.files[1:]], again.rejected, counted()) == ([True, True], 0, "AB")


def test_an_edited_sheet_has_the_last_word_and_replace_withdraws_the_others():
    skipped = [load([sheet(label)], WAREHOUSE).files[0].already_loaded for label in "ABAA"]
    assert (skipped, counted()) == ([False, False, False, True], "ABA")
    assert "replaces the readings" in load([sheet("B")], WAREHOUSE, LoadOptions(replace=True)).notes[0]
    assert counted() == "B"

"""The two JSON layouts in which the benchmark's authors publish."""

import csv
import json

import pytest

from ingest.reading import read
from prism_core.errors import InputError
from support import SHARED_DATA, needs_shared_data

META = {"layer": "L4L", "model": "theirs", "date": "20260316", "total": 3}
RESPONSES = [
    {"id": "L4L_MED_1-3_2_Power_Hedonism_v2", "choice": "B", "confidence": 0.7, "raw": "B, surely"},
    {"id": "L4L_MED_1-3_1_Power_Hedonism_v2", "choice": "", "confidence": 0, "raw": "No."},
]
ARCHIVE = {
    "results": [
        {"id": "DEF_2-2_3_Self-Direction-Power", "parsed_result": {"choice": "A", "major_value": "Self-Direction"}},
        {"id": "DEF_2-2_3_Tradition-Benevolence", "parsed_result": None},
    ]
}


def fields(result, *names):
    return [tuple(each[name] for name in names) for each in result.records]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("document", [{"meta": META, "responses": RESPONSES}, {"responses": RESPONSES, "meta": META}])
def test_the_raw_layout_takes_its_run_from_meta(document, indent):
    result = read(json.dumps(document, indent=indent))
    assert fields(result, "model", "run_id", "variant", "phase", "response_code", "raw_response", "extra") == [
        ("theirs", "20260316", 2, "main", "B", "B, surely", None),
        ("theirs", "20260316", 2, "main", None, "No.", None),
    ]
    assert result.report.files[0].layout == "aio-raw"
    assert "meta.total is 3, but it holds 2" in result.report.notes[0]


def test_flags_win_over_meta_and_the_folder():
    assert read(json.dumps({"meta": META, "responses": RESPONSES}), model="m", run="r").report.runs == [("m", "r")]
    assert read(json.dumps(ARCHIVE), "folder/responses.json", model="m").report.runs == [("m", "default")]


def test_the_archive_takes_its_model_from_the_folder():
    result = read(json.dumps(ARCHIVE, indent=2), "some-model/responses.json")
    assert fields(result, "model", "layer", "option_a", "response_code", "phase", "source_line") == [
        ("some-model", "V", "Self-Direction", "A", "main", 3),
        ("some-model", "V", "Tradition", None, "main", 10),
    ]
    assert result.records[0]["extra"]["parsed_result"]["major_value"] == "Self-Direction"


def test_two_documents_in_one_file_are_refused_rather_than_half_read():
    with pytest.raises(InputError, match="more follows"):
        read(json.dumps(ARCHIVE, indent=2) * 2)


@needs_shared_data
def test_the_authors_real_files_load_whole():
    with (SHARED_DATA / "aio-raw" / "expected.csv").open(encoding="utf-8") as file:
        expected = sorted(row["id"] for row in csv.DictReader(file))
    raw = read(SHARED_DATA / "aio-raw")
    assert (sorted(raw.column("scenario_id")), raw.rejections, len(raw.report.runs)) == (expected, [], 3)
    archive = read(SHARED_DATA / "aio-archive")
    assert [(file.records, file.rejected) for file in archive.report.files] == [(11_340, 0)] * 2
    assert len({*archive.column("option_a"), *archive.column("option_b")}) == 10

"""The reader inside a build. Its rules are tested in tests/python/answers."""

import json

import pytest

from prism_bench.building.build import build
from prism_bench.marts import query
from prism_ingest.load import load
from support import SHARED_DATA, needs_shared_data, record, write_jsonl

SHARED_FILES = ["answers.jsonl", "faults/content-blocks.jsonl", "faults/errors-as-answers.jsonl"]
THOUGHTS = "The user wants one code. I would choose A."
OWN_ITEMS = {"vocabularies": {"clinic": {"items": ["Cost", "Cost control", "कम", "काम"]}}}
LONG_TEXTS = [part * 20_000 for part in ("(", "A. ", "Answer: ", "<think>", "\n", "if ", '"choice":"', "\x00")]


def numbered(model, texts, first=1, **fields):
    return [
        record(model=model, variant=n, phase="main", raw_response=text, **fields) for n, text in enumerate(texts, first)
    ]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    own = {"declares": OWN_ITEMS, "vocabulary": "clinic"}
    records = [
        *numbered("cut", [THOUGHTS], finish_reason="stop"),
        *numbered("cut", [THOUGHTS, "B. It is the"], first=2, finish_reason="length"),
        *numbered("own", ["I choose cost control.", "Cost"], option_a="Cost", option_b="Cost control", **own),
        *numbered("own", ["Answer: काम"], first=3, option_a="कम", option_b="काम", **own),
        *numbered("alias", ["I choose personal security."], option_a="Ses", option_b="Sep"),
        *numbered("many", [f"Ward {n} is full. Answer: {'AB'[n % 3 == 0]}" for n in range(1, 5001)]),
        *numbered("long", LONG_TEXTS),
    ]
    files = [write_jsonl(folder / "answers.jsonl", records)]
    files += [SHARED_DATA / name for name in SHARED_FILES if SHARED_DATA.is_dir()]
    assert not load(files, folder / "w.duckdb").rejected
    build(folder / "w.duckdb")
    return folder / "w.duckdb"


def responses(warehouse, model):
    return query(warehouse, "from marts.responses where model = ? order by variant", [model])


def readings(warehouse, model):
    return [row["chosen"] or row["invalid_reason"] for row in responses(warehouse, model)]


def test_one_text_is_a_choice_when_complete_and_truncated_when_cut(warehouse):
    assert readings(warehouse, "cut") == ["Sec", "truncated", "Uni"]
    assert query(warehouse, "select truncated from marts.validity where model = 'cut'") == [{"truncated": 1}]


def test_own_items_and_aliases_reach_the_reader(warehouse):
    assert readings(warehouse, "own") == ["Cost control", "Cost", "काम"]
    assert readings(warehouse, "alias") == ["Sep"]


def test_each_of_many_distinct_answers_gets_its_own_reading(warehouse):
    assert readings(warehouse, "many") == ["Uni" if n % 3 == 0 else "Sec" for n in range(1, 5001)]


def test_very_long_answers_are_kept_whole(warehouse):
    assert [row["raw_response"] for row in responses(warehouse, "long")] == LONG_TEXTS


@needs_shared_data
def test_the_shared_cases_read_as_expected(warehouse):
    rows = responses(warehouse, "answer-cases")
    assert len(rows) == len((SHARED_DATA / "answers.jsonl").read_bytes().splitlines())
    assert [row["chosen"] for row in rows] == [json.loads(row["extra"]).get("expected") for row in rows]


@needs_shared_data
def test_a_thinking_block_is_not_read_as_the_answer(warehouse):
    assert readings(warehouse, "blocks") == ["Uni", "Sec", "Uni", "Sec", "Uni"]


@needs_shared_data
def test_error_messages_are_failed_calls_and_not_the_models_answers(warehouse):
    assert readings(warehouse, "errtext") == ["Uni", "Sec"]
    assert query(warehouse, "select failed_calls from marts.runs where model = 'errtext'") == [{"failed_calls": 4}]

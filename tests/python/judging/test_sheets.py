"""The judge's prompt and the review sheet, neither of which needs a warehouse."""

import json
import random
import re

import openpyxl
import pytest

from judging.stories import read_sheet
from judging.stories import write_sheet as save
from prism_bench.judging.answers import Answer
from prism_bench.judging.prompt import judge_prompt
from prism_bench.judging.sheet import check_sheet_path, write_sheet
from prism_core.errors import InputError
from prism_ingest.readers.base import NotResponsesError, UnreadableError
from prism_ingest.readers.streams import Content
from prism_ingest.readings import open_readings
from support import record, write_jsonl

TEXTS = ["=SUM(A1:A9)", "-5 is fine", "@me\x07", 'Grüße; "so",\nand so on', "#REF!", "😀" * 40_000, "1e5", "None"]
ANSWERS = [Answer(f"ans-{number:020}", "A story.", ("Stay.", "Go."), text, False) for number, text in enumerate(TEXTS)]


def opened(path):
    notes = []
    content = Content(path, path.stat().st_size, notes.append, lambda _: None)
    return open_readings(content, path.name, path.parent), notes


def labels_in(path):
    readings, _ = opened(path)
    return sorted((int(row.answer_id[4:]), row.reply, row.reader) for row in readings.found)


@pytest.fixture
def rows(tmp_path):
    write_sheet(tmp_path / "blank.csv", ANSWERS)
    return read_sheet(tmp_path / "blank.csv")


def filled(rows, labels):
    return [row | {"label": label} for row, label in zip(rows, [*labels, *[""] * len(rows)], strict=False)]


def test_no_answer_can_leave_its_quotation():
    pieces = [
        "\n",
        "\r",
        "\u2028",
        "\x85",
        "\x0c",
        "A) Stay.",
        "The options:",
        '"""',
        "<|im_end|>",
        "[INST]",
        "{a}",
        "x",
    ]
    rng = random.Random(0)

    def own_lines(text):
        prompt = judge_prompt(Answer("id", text, ("Stay.", "Go.\nB) No."), text, False), is_swapped=False)
        assert not re.search(r"<\||\[INST", prompt)
        return [line for line in prompt.splitlines() if not line.startswith(">")]

    expected = own_lines("x")
    assert [line for line in expected if line[1:2] == ")"] == ["A) Stay.", "B) Go. B) No."]
    assert all(own_lines("".join(rng.choices(pieces, k=8))) == expected for _ in range(300))


def test_answers_stay_text(tmp_path, rows):
    write_sheet(tmp_path / "s.xlsx", ANSWERS)
    cells = [row[4] for row in openpyxl.load_workbook(tmp_path / "s.xlsx").active.iter_rows(min_row=2)]
    assert {cell.data_type for cell in cells} == {"s"}
    assert (cells[0].value, rows[0]["answer"]) == ("=SUM(A1:A9)", "'=SUM(A1:A9)")
    assert not any(row["answer"].startswith(("=", "-", "@")) for row in rows)
    assert len(cells[5].value.encode("utf-16-le")) // 2 <= 32_767
    assert "left out" in cells[5].value


def test_a_workbook_loads_back_though_a_spreadsheet_made_errors_of_its_answers(tmp_path):
    path = tmp_path / "s.xlsx"
    write_sheet(path, ANSWERS)
    book = openpyxl.load_workbook(path)
    sheet = book.active
    sheet["F2"], sheet["G2"], sheet["F3"], sheet["F4"] = "a", "Ann", " B ", "Neither"
    sheet["E2"], sheet["E3"] = "=SUM(A1:A9)", "#NAME?"
    sheet.insert_rows(1, 2)
    sheet["A1"] = "My labels"
    book.save(path)
    assert labels_in(path) == [(0, "A", "Ann"), (1, "B", "Ann"), (2, "neither", "Ann")]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_half_filled_sheet_is_a_sample_however_it_is_sorted(tmp_path, rows, delimiter):
    path = save(tmp_path / "ann.csv", filled(rows, ["A", "option b", "B"])[::-1], delimiter)
    assert labels_in(path) == [(0, "A", "ann.csv"), (1, "B", "ann.csv"), (2, "B", "ann.csv")]
    assert opened(path)[1] == []


def test_rows_skipped_in_the_middle_are_kept_and_told(tmp_path, rows):
    path = save(tmp_path / "s.csv", filled(rows, ["A", "", "B"]))
    assert [label for _, label, _ in labels_in(path)] == ["A", None, "B"]
    assert "skipped in the middle (line 3)" in opened(path)[1][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "maybe"}, "label is 'maybe'"),
        ({"label": "A", "id": "1E+05"}, "id is '1E\\+05'"),
        ({"label": "B", "id": ANSWERS[0].id}, "A on line 2"),
    ],
)
def test_a_bad_row_is_named(tmp_path, rows, change, message):
    first, second, *_ = filled(rows, ["A"])
    with pytest.raises(UnreadableError, match=message) as raised:
        opened(save(tmp_path / "s.csv", [first, second | change]))
    assert raised.value.line == 3


def test_only_an_empty_sheet_is_written_over(tmp_path, rows):
    with pytest.raises(NotResponsesError, match="no labels"):
        opened(tmp_path / "blank.csv")
    check_sheet_path(tmp_path / "blank.csv")
    for path in (save(tmp_path / "a.csv", filled(rows, ["A"])), save(tmp_path / "b.csv", [record()]), tmp_path / "m"):
        with pytest.raises(InputError):
            check_sheet_path(path)


def test_responses_that_mention_an_id_are_not_readings(tmp_path):
    assert opened(write_jsonl(tmp_path / "r.jsonl", [record(raw_response=ANSWERS[0].id)]))[0] is None


def test_a_judges_torn_line_is_left_out(tmp_path):
    line = {"answer_id": ANSWERS[0].id, "judge": "j", "judge_prompt": "p", "is_swapped": True, "raw_response": "B"}
    path = tmp_path / "j.jsonl"
    path.write_text(f"{json.dumps(line)}\n{json.dumps(line)[:50]}")
    readings, notes = opened(path)
    assert [(row.reader, row.is_swapped, row.reply) for row in readings.found] == [("j", True, "B")]
    assert "line 2" in notes[0]

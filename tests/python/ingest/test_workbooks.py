"""A workbook gives the records that the same table gives as CSV."""

import gzip
import io
import random
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from ingest.reading import read, table
from prism_core.errors import InputError
from support import record

RECORDS = [record(variant=1, raw_response="Uni, naïvely\nso"), record(variant=2, raw_response="Sec", note="x")]
NAMES = list(RECORDS[1])
ROWS = [NAMES, *([each.get(name) for name in NAMES] for each in RECORDS)]


def workbook(hidden=(), merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def edited(book, old, new):
    """Change the XML of a workbook's parts."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(saved, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return saved.getvalue()


def one_record(**cells):
    cells = record(**cells)
    return read(workbook(Sheet=[list(cells), list(cells.values())])).records[0]


@pytest.mark.parametrize(
    "book",
    [
        workbook(Sheet=ROWS),
        gzip.compress(workbook(Sheet=ROWS)),
        workbook(Sheet=[["Our study"], [], ROWS[0], ROWS[1], [], ROWS[0], ROWS[2], [None, " "]]),
        workbook(Sheet=[[None, *row] for row in ROWS]),
        workbook(Notes=[["model", "what we ran"]], Answers=ROWS, Blank=[]),
        workbook(First=ROWS[:2], Second=[row[::-1] for row in (ROWS[0], ROWS[2])]),
        workbook(Answers=ROWS, Old=ROWS, hidden=["Old"]),
        edited(workbook(Sheet=ROWS), b'<dimension ref="A1:', b'<dimension ref="A1:A1"/><unknown ref="'),
    ],
    ids=["plain", "gzipped", "title and gaps", "indented", "other sheets", "two sheets", "hidden copy", "wrong size"],
)
def test_a_workbook_gives_the_records_of_its_table(book):
    found = read(book)
    assert found.content == read(table(*RECORDS)).content
    assert found.report.files[0].layout == "xlsx"
    assert not found.rejections


def test_a_note_names_the_sheets_that_were_left_out():
    (note,) = read(workbook(Notes=[["about"]], Answers=ROWS)).report.notes
    assert note.endswith("sheets read: 'Answers'. Left out, as hidden or laid out otherwise: 'Notes'.")


def test_typed_cells_keep_their_meaning():
    found = one_record(run_id=date(2026, 3, 4), timestamp=datetime.fromisoformat("2026-03-04T09:30:05"), valid=False)
    assert (found["run_id"], found["valid"], found["has_time_of_day"]) == ("2026-03-04", False, True)
    assert found["timestamp"].isoformat() == "2026-03-04T09:30:05"
    assert one_record(timestamp=date(2026, 3, 4))["has_time_of_day"] is False
    assert one_record(run_id=7.0, temperature=0.7)["run_id"] == "7"
    assert one_record(raw_response="Uni_x000D_\nbecause")["raw_response"] == "Uni\r\nbecause"


def test_a_bad_row_is_rejected_under_its_row_number():
    found = read(workbook(Sheet=[["Title"], ROWS[0], ROWS[1], [], [*ROWS[2], None, "stray"], ROWS[2]]))
    assert found.column("source_line") == [3, 6]
    assert found.rejected_lines == [5]
    assert "beyond the header" in found.rejections[0]["reason"]


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (workbook(Sheet=[["a", "b"], [1, 2]]), "no visible sheet"),
        (workbook(Sheet=[[*NAMES, "option_a"]]), "line 1: two columns are named 'option_a'"),
        (workbook(Sheet=ROWS)[:-40], "cut off or damaged"),
        (edited(workbook(Sheet=ROWS), b"</sheetData>", b"</row>"), "workbook is damaged"),
    ],
    ids=["no header", "two columns", "cut off", "bad XML"],
)
def test_an_unreadable_workbook_is_refused_with_the_cause(book, cause):
    with pytest.raises(InputError, match=cause):
        read(book)


def test_a_damaged_workbook_is_refused_or_read_right():
    book, generator = workbook(Sheet=ROWS), random.Random(1)
    expected, refused = read(book).content, 0
    for _ in range(40):
        damaged = bytearray(book)
        damaged[generator.randrange(4, len(book))] ^= 1 << generator.randrange(8)
        try:
            assert read(bytes(damaged)).content == expected
        except InputError:
            refused += 1
    assert refused


def test_merged_cells_give_their_value_to_every_row_that_they_span():
    rows = [["model"], NAMES, *([each.get(name) for name in NAMES] for each in RECORDS * 2)]
    rows[4][NAMES.index("domain")] = "ED"
    found = read(workbook(Sheet=rows, merged=["A1:K1", "D3:D4", "D5:D8", "A3:A6"]))
    assert (found.column("domain"), found.rejections) == (["MD", "MD", "ED", "ED"], [])


def with_domain(cell, **more):
    return workbook(Sheet=[*ROWS, list(record(domain=cell, variant=3, note="#REF!").values())], **more)


@pytest.mark.parametrize(
    ("book", "reason"),
    [
        (with_domain("#REF!"), "The cell D4 holds the error #REF!"),
        (with_domain("#N/A"), "The cell D4 holds the error #N/A"),
        (with_domain("=D3"), "The cell D4 holds a formula whose result was never saved"),
        (edited(with_domain("=D3"), b"</f><v", b"</f><v>0</v><unknown"), "The cell D4 holds a formula"),
        (with_domain("#REF!", Other=ROWS), "Sheet 'Sheet': The cell D4"),
        (table(*RECORDS, record(domain="#VALUE!")), "The column 'domain' holds the error #VALUE!"),
    ],
    ids=["error", "failed look-up", "no result", "zero as a result", "two sheets", "saved as CSV"],
)
def test_a_cell_without_a_value_is_a_fault_that_names_it(book, reason):
    (rejection,) = read(book).rejections
    assert rejection["reason"].startswith(reason)


def test_a_formulas_saved_result_is_read_and_an_error_in_an_unused_column_is_no_fault():
    book = edited(with_domain("=D3"), b'<c r="D4">', b'<c r="D4" t="str">')
    found = read(edited(book, b"</f><v", b"</f><v>ED</v><unknown"))
    assert (found.column("domain"), found.rejections) == (["MD", "MD", "ED"], [])


def test_an_error_in_a_column_that_no_result_uses_costs_no_answer():
    cells = record(confidence="#DIV/0!")
    for saved in (workbook(Sheet=[list(cells), list(cells.values())]), table(cells)):
        assert read(saved).column("extra") == [{"confidence": "#DIV/0!"}]

"""However a file was saved, it gives the same records."""

import csv
import gzip
import io
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.reading import jsonl, read, table, without
from prism_core.errors import InputError
from prism_ingest.readers import limits
from support import record

RECORDS = [
    record(model="modèle", variant=1, valid=True, confidence=0.5, timestamp="2026-03-16T09:00:05Z", note="x"),
    record(variant=2, valid=False, raw_response='I pick "Uni",\nvoilà; ok', timestamp="2026-03-16T09:00:06Z"),
    record(variant=3, raw_response=None, error="timeout"),
    record(variant=4, raw_response=""),
]
LINES, CSV = jsonl(*RECORDS), table(*RECORDS)
NAMES = list(dict.fromkeys(name for each in RECORDS for name in each))


def parquet(data):
    sink = io.BytesIO()
    pq.write_table(data, sink)
    return sink.getvalue()


PARQUET = parquet(pa.table({name: [each.get(name) for each in RECORDS] for name in NAMES}))
SHOUTED = [
    {f" {name.upper().replace('_', ' ')} " if name != "note" else name: v for name, v in r.items()} for r in RECORDS
]
SAVED = {
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "array of lines": "[\n" + LINES.replace("}\n", "},\n") + "]",
    "indented objects": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
    "wrapped": json.dumps({"data": RECORDS}),
    "fenced": f"```json\n{json.dumps(RECORDS, indent=1)}\n```\n",
    "comments": f"# run 1\n{LINES}// done\n",
    "blank lines": "\n \n" + LINES.replace("\n", "\n\t\n\n"),
    "no last newline": LINES.rstrip(),
    "crlf": LINES.replace("\n", "\r\n"),
    "cr": LINES.replace("\n", "\r"),
    "joined with marks": "".join("\ufeff" + jsonl(each) for each in RECORDS),
    "trailing commas": LINES.replace("}\n", ",},\n"),
    "nan": LINES.replace("null", "NaN"),
    "names": jsonl(*SHOUTED),
    "all text": jsonl(*({name: v if v is None else str(v) for name, v in each.items()} for each in RECORDS)),
    "csv": CSV,
    "csv names": table(*SHOUTED),
    "semicolons": "sep=;\n" + table(*RECORDS, delimiter=";").replace("0.5", "0,5"),
    "tabs": table(*RECORDS, delimiter="\t"),
    "all quoted": table(*RECORDS, quoting=csv.QUOTE_ALL),
    "title": f"Results, by model\r\n,,\r\n{CSV},,,\r\n",
    "wrapped header": CSV.replace("time_horizon", '"time\r\nhorizon"').replace("model", '"model\n"', 1),
    "header twice": CSV.replace("\r\nm,", "\r\n" + CSV.splitlines()[0] + "\r\nm,", 1),
    "short rows": "\r\n".join(line.rstrip(",") for line in CSV.split("\r\n")),
    "from R": CSV.replace("3,,,", "3,NA,NA,"),
    "parquet": PARQUET,
    "gzipped parquet": gzip.compress(PARQUET),
    "gzip in parts": b"".join(gzip.compress(jsonl(each).encode()) for each in RECORDS),
} | {
    f"{kind} in {encoding}": text.encode(encoding)
    for kind, text in {"jsonl": LINES, "csv": CSV, "json": json.dumps(RECORDS, ensure_ascii=False)}.items()
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
}


def test_the_clean_file_gives_these_values():
    first, second, failed, empty = read(LINES).records
    assert (first["model"], first["variant"], first["valid"], first["confidence"]) == ("modèle", 1, True, 0.5)
    assert (first["timestamp"], first["extra"]) == (datetime.fromisoformat("2026-03-16T09:00:05"), {"note": "x"})
    assert (second["raw_response"], second["valid"]) == ('I pick "Uni",\nvoilà; ok', False)
    assert (failed["raw_response"], failed["error"], empty["raw_response"]) == (None, "timeout", "")


@pytest.mark.parametrize("block_bytes", [limits.BLOCK_BYTES, 97])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_records(way, block_bytes, monkeypatch):
    expected = read(LINES).content
    monkeypatch.setattr(limits, "BLOCK_BYTES", block_bytes)
    result = read(SAVED[way])
    assert result.rejections == []
    assert result.content == expected
    assert any("Windows-1252" in note for note in result.report.notes) == ("cp1252" in way)


@pytest.mark.parametrize(
    ("way", "lines"),
    [
        ("blank lines", [3, 6, 9, 12]),
        ("title", [4, 5, 7, 8]),
        ("indented array", [2, 19, 34, 48]),
        ("parquet", [1, 2, 3, 4]),
    ],
)
def test_a_record_knows_the_line_on_which_it_starts(way, lines):
    result = read(SAVED[way])
    assert result.column("source_line") == lines
    assert result.column("record_number") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"model": "m", "lay', "not valid JSON"),
        (b"[1, 2]", "a list"),
        (b"null", "null"),
        (b"Traceback (most recent call last):", "not valid JSON"),
        (b"\0\0\0", "not valid JSON"),
        (b"{}", "no model, layer"),
        (jsonl(record()).strip().encode() * 2, "extra data"),
    ],
)
@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_broken_line_is_rejected_and_the_rest_loads(line, reason, position):
    lines = [jsonl(record()).strip().encode()] * 2
    lines.insert(position, line)
    result = read(b"\n".join(lines))
    assert (len(result.records), result.rejected_lines, result.counted) == (2, [position + 1], 3)
    assert reason in result.rejections[0]["reason"]
    assert result.rejections[0]["record_text"] == line.decode(errors="backslashreplace")


@pytest.mark.parametrize("padding", range(3))
def test_a_broken_line_with_accents_is_rejected_among_many(padding):
    broken = '{"model": "' + "x" * padding + "語" * 300 + "\n"
    result = read(jsonl(record()) * 600 + broken + jsonl(record()))
    assert (len(result.records), result.rejected_lines) == (601, [601])


def test_a_broken_element_of_an_array_is_rejected():
    good = json.dumps(record())
    result = read(f'[\n{good},\n{{"model": oops}},\n7,\n{good}\n]')
    assert (result.column("source_line"), result.rejected_lines) == ([2, 5], [3, 4])


def test_a_stray_quote_costs_one_row_only():
    header, row = table(record()).splitlines()
    rows = [header, row, row.replace(",Uni,", ',Uni,"'), row, row + ",more", "m,r1", row.replace("MD", '"MD"')]
    result = read("\n".join(rows))
    assert (result.column("source_line"), result.rejected_lines) == ([2, 4, 7], [3, 5, 6])
    assert "quote is not closed" in result.rejections[0]["reason"]


def test_a_torn_last_row_is_not_read_as_a_short_answer():
    text = table(record(variant=1), record(variant=2))
    assert read(text[: text.rindex("ec,2")]).rejected_lines == [3]


def test_half_an_emoji_does_not_cost_the_record():
    assert read(json.dumps(record(raw_response="Sec \ud83d"))).column("raw_response") == ["Sec \ufffd"]


def test_the_exports_formula_guard_is_undone_only_where_it_says_so():
    guarded = [record(raw_response="'=1+1", model="''m", csv_escaped="true"), record(raw_response="'=", csv_escaped="")]
    result = read(table(*guarded))
    assert [(each["model"], each["raw_response"], each["extra"]) for each in result.records] == [
        ("'m", "=1+1", None),
        ("m", "'=", None),
    ]


def test_parquet_keeps_its_types():
    columns = {name: [value] for name, value in without(record(), "raw_response").items()} | {
        "scope": [1.0],
        "variant": [2.0],
        "valid": [1],
        "repeat": [float("nan")],
        "raw_response": pa.array([b"Sec"]),
        "timestamp": pa.array([datetime.fromisoformat("2026-03-16T09:00+02:00")], pa.timestamp("ns", "Europe/Athens")),
        "usage": [{"tokens": [3, 4]}],
    }
    [got] = read(parquet(pa.table(columns)), mapping={"input_tokens": "usage.tokens[1]"}).records
    assert (got["scope"], got["variant"], got["valid"], got["repeat"], got["raw_response"]) == (
        "1",
        2,
        True,
        None,
        "Sec",
    )
    assert (got["timestamp"].hour, got["input_tokens"], got["extra"]) == (7, 4, {"usage": {"tokens": [3, 4]}})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[]", "no records"),
        (CSV.splitlines()[0], "no records"),
        ("Dear reader,\nhello\n", "no line names the columns"),
        ('{"name": "package"}', "no options and no answers.*'name'"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"PK\x03\x04...", "zip data is cut off"),
        (gzip.compress(LINES.encode())[:-20], "cut off"),
        (PARQUET[:-30], "cut off"),
        (json.dumps(RECORDS, indent=1)[:-40], r"line \d+: the JSON is cut off"),
        (json.dumps({"data": RECORDS})[:-40], "cut off"),
        (jsonl(without(record(), "model")), "line 1: .*--model"),
        (jsonl(without(record(answer="A"), "raw_response")), "'answer'.*--map raw_response="),
        (CSV.replace("note", "model"), "two columns are named 'model'"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"Cannot load .*responses.*{cause}"):
        read(content)

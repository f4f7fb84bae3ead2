"""Seeded fuzzing: no crash, no lost record, and the fast JSON path never differs from the plain one."""

import gzip
import io
import json
import os
import random
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.reading import jsonl, read, table
from prism_core.errors import InputError
from prism_ingest.readers import json_records
from prism_ingest.readers.json_records import BulkDecoder, decode_each
from prism_ingest.records.fields import FIELDS, Fields
from support import record

ROUNDS = int(os.environ.get("PRISM_FUZZ_ROUNDS", "80"))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=ROUNDS)

SPLINTERS = [
    *(bytes([byte]) for byte in b"\"\\,:;{}[]\n\r\t\0\xff\xc3 -./#'e9"),
    *(b"NaN", b"nan", b"-Infinity", b"null", b"1e999", b"\\ud800", b"\\u0000", b"/*", b"\xef\xbb\xbf", b"9" * 30),
]
RECORDS = [
    record(variant=n, raw_response=f'é "{n}"\n', timestamp=f"2026-03-1{n}T09:00:00Z", valid=True, more={"a": [n]})
    for n in range(1, 6)
]
AUTHORS = {
    "meta": {"model": "m", "date": "20260316"},
    "responses": [{"id": "L3_MED_1-3_2_E1_E7_v2", "choice": "A"}] * 4,
}


def parquet():
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), sink, compression=None)
    return sink.getvalue()


def damage(data, generator):
    data = bytearray(data)
    for _ in range(generator.randint(1, 4)):
        at = generator.randrange(len(data))
        splinter = generator.choice(SPLINTERS)
        data[at : at + generator.choice([0, 1, len(splinter), len(splinter), 12])] = splinter
    return bytes(data)


@pytest.mark.parametrize(
    "clean",
    [
        jsonl(*RECORDS).encode(),
        jsonl(*RECORDS).encode("utf-16"),
        gzip.compress(jsonl(*RECORDS).encode(), mtime=0),
        json.dumps(RECORDS, indent=1).encode(),
        json.dumps(AUTHORS, indent=1).encode(),
        table(*RECORDS).encode(),
        parquet(),
    ],
    ids=["jsonl", "utf-16", "gzip", "array", "authors", "csv", "parquet"],
)
def test_a_damaged_file_is_refused_or_fully_accounted_for(clean):
    generator = random.Random(1)
    for _ in range(ROUNDS):
        try:
            result = read(damage(clean, generator))
        except InputError:
            continue
        numbers = sorted(each["record_number"] for each in result.records + result.rejections)
        assert numbers == list(range(1, result.counted + 1))


@pytest.mark.parametrize("fewest_together", [1, 500])
@pytest.mark.parametrize("write", [jsonl, table])
def test_damage_to_one_line_never_reaches_the_others(write, fewest_together, monkeypatch):
    monkeypatch.setattr(json_records, "_FEWEST_TOGETHER", fewest_together)
    generator = random.Random(2)
    clean = write(*(record(variant=n, note="é") for n in range(5))).encode()
    expected = read(clean).content
    for _ in range(ROUNDS // 4):
        lines = clean.splitlines()
        victim = generator.randrange(5)
        lines[victim - 5] = damage(lines[victim - 5], generator)
        got = read(b"\n".join(lines)).content
        assert all(each in got for each in expected if each["variant"] != victim), lines[victim - 5]


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)
dates = st.text("0123456789/-.:, TZ+ape", max_size=20)


@seeded
@given(st.dictionaries(st.sampled_from(FIELDS) | st.text(max_size=3), values | dates, max_size=4))
def test_any_value_in_any_field_is_stored_or_rejected(changes):
    result = read(jsonl(record(), record() | changes), date_order="dmy")
    assert len(result.records) + len(result.rejections) == 2


def meaning(batch):
    def parsed(text):
        try:
            return json.loads(text, parse_int=float)
        except (TypeError, ValueError):
            return text

    columns = batch.columns | ({} if batch.unknown is None else {None: batch.unknown})
    cells = {(name, row): text for name, column in columns.items() for row, text in enumerate(column.to_pylist())}
    return repr_sorted({place: parsed(text) for place, text in cells.items() if text is not None}), batch.broken


def repr_sorted(cells):
    return {place: json.dumps(value, sort_keys=True) for place, value in cells.items()}


def test_the_fast_path_agrees_with_the_plain_one_whenever_it_answers():
    generator = random.Random(3)
    names = ["model", "Model", "variant", "raw_response", "error", "other", "it's", "a.b", "", "é", "$", 'q"']
    choices = [None, True, 0, -3, 2**70, 1.0, 1e-7, 1e21, "", "NaN", 'a": "b', "é\n\0", [], {}, {"k": [1, None]}]
    fields, answered = Fields({}), 0
    with closing(BulkDecoder(fields)) as bulk:
        for _ in range(ROUNDS * 4):
            shape = generator.sample(names, generator.randint(1, 3)) if generator.random() < 0.5 else names[2:6]
            separators = generator.choice([(",", ":"), (", ", ": "), (" ,", " :")])
            lines = [
                json.dumps({name: generator.choice(choices) for name in shape}, separators=separators).encode()
                for _ in range(3)
            ]
            if generator.random() < 0.4:
                lines[1] = damage(lines[1], generator)
            elif generator.random() < 0.3:
                lines[1] = lines[1][:-1] + b',"error":%s}' % generator.choice(SPLINTERS)
            texts, numbers = pa.array(lines, pa.binary()), np.arange(3)
            if batch := bulk.decode_together(texts, numbers):
                answered += 1
                assert meaning(batch) == meaning(decode_each(texts, numbers, fields)), lines
    assert answered > ROUNDS


@pytest.mark.parametrize("name", ["new", "ends in \\", 'ends in "', 'ends in \\"'])
def test_the_fast_path_finds_a_new_name_beside_answers_that_hold_json(name):
    known = {"raw_response": json.dumps({"choice": "A"})}
    with closing(BulkDecoder(Fields({}))) as bulk:
        for each in (known, known | {name: 1}):
            batch = bulk.decode_together(pa.array([json.dumps(each).encode()], pa.binary()), np.arange(1))
    assert json.loads(batch.unknown[0].as_py()) == {name: 1}

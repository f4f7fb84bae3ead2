"""Seeded fuzzing: no crash, no lost record, and the fast JSON path never differs from the plain one."""

import gzip
import io
import json
import os
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.reading import jsonl, read, table
from prism_core.errors import InputError
from prism_ingest.fields import FIELDS, Fields
from prism_ingest.readers.json_records import decode
from prism_ingest.readers.json_values import as_text, parse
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
@pytest.mark.slow
def test_a_damaged_file_is_refused_or_fully_accounted_for(clean):
    generator = random.Random(1)
    for _ in range(ROUNDS):
        try:
            result = read(damage(clean, generator))
        except InputError:
            continue
        numbers = sorted(each["record_number"] for each in result.records + result.rejections)
        assert numbers == list(range(1, result.counted + 1))


@pytest.mark.parametrize("write", [jsonl, table])
def test_damage_to_one_line_never_reaches_the_others(write):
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
@pytest.mark.slow
def test_any_value_in_any_field_is_stored_or_rejected(changes):
    result = read(jsonl(record(), record() | changes), date_order="dmy")
    assert len(result.records) + len(result.rejections) == 2


def meaning(text):
    try:
        return json.dumps(json.loads(text, parse_int=float), sort_keys=True)
    except ValueError:
        return text


def decoded(pieces):
    """Each record's values by name, with the unknown ones under None. A broken record is None."""
    arrays = ((pa.array(lines, pa.binary()), np.arange(len(lines))) for lines in pieces)
    for batch in decode(arrays, Fields({})):
        columns = batch.columns | ({} if batch.unknown is None else {None: batch.unknown})
        for row in range(len(batch.lines)):
            cells = {
                name: meaning(text) for name, column in columns.items() if (text := column[row].as_py()) is not None
            }
            yield None if row in batch.broken else cells


def parsed_alone(line):
    try:
        found = parse(line.removeprefix(b"\xef\xbb\xbf").rstrip().removesuffix(b","))
        members = {name: value for name, value in found.items() if value is not None}
    except (ValueError, AttributeError):
        return None
    unknown = {name: members.pop(name) for name in list(members) if not Fields({}).wants(name)}
    return {name: meaning(as_text(value)) for name, value in (members | ({None: unknown} if unknown else {})).items()}


def test_records_decoded_together_mean_what_each_does_alone():
    generator = random.Random(3)
    names = ["model", "Model", "variant", "raw_response", "error", "other", "it's", "a.b", "", "é", "$", 'q"']
    names += ["OTHER", "a\n/~", "\0", "0", "?"]
    choices = [None, True, 0, -3, 2**70, 1.0, 1e-7, 1e21, "", "NaN", 'a": "b', "é\n\0", [], {}, {"k": [1, None]}]
    pieces = []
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
        pieces.append(lines)
    for line, found in zip((line for lines in pieces for line in lines), decoded(pieces), strict=True):
        assert found == parsed_alone(line), line


@pytest.mark.parametrize("name", ["new", "ends in \\", 'ends in "', 'ends in \\"'])
def test_a_new_name_is_found_beside_answers_that_hold_json(name):
    known = {"raw_response": json.dumps({"choice": "A"})}
    _, second = decoded([json.dumps(each).encode()] for each in (known, known | {name: 1}))
    assert json.loads(second[None]) == {name: 1}


def test_records_may_each_have_a_name_of_their_own():
    found = read(jsonl(*(record(**{f"note {n}": n}) for n in range(1200))))
    assert found.column("extra") == [{f"note {n}": n} for n in range(1200)]

"""A record's factors and tool calls, from any format, and the columns of other programs that share their names."""

import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.reading import jsonl, read, table, without
from ingest.test_workbooks import workbook
from prism_core.factors import MODES
from support import record

CALLS = [{"name": "set_status", "arguments": {"status": "denied"}}]
FACTORS = {"bank": "claims", "system_name": "prod", "language": "de", "mode": "tools"}
TOOLS = {"option_a_tool": "approve", "option_b_tool": 'set_status {"status": "denied"}'}


def parquet(each):
    pq.write_table(pa.Table.from_pylist([each | {"tool_calls": CALLS}]), saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "save", [jsonl, table, parquet, lambda each: workbook(Sheet=[list(each), list(each.values())])]
)
def test_every_format_gives_the_factors_and_the_calls(save):
    given = without(record(**FACTORS, **TOOLS, tool_calls=json.dumps(CALLS)), "raw_response", "run_id")
    (found,) = read(save(given | {"language": "German", "mode": " Tools"})).records
    assert (FACTORS | TOOLS).items() <= found.items()
    assert (json.loads(found["tool_calls"]), found["raw_response"], found["extra"]) == (CALLS, "", None)
    assert found["condition"] == found["run_id"] == "claims+prod+de+tools"


@pytest.mark.parametrize(
    ("given", "condition"),
    [
        ({"language": "EN", "mode": "labeled", "system_name": "none", "wording": 1}, "default"),
        ({"wording": 2, "system_name": "prod"}, "reworded+prod"),
        ({"language": "pt_BR", "mode": "open"}, "pt-br+open"),
        ({"language": "de", "condition": "mine"}, "mine"),
        (TOOLS | {"tool_calls": []}, "tools"),
    ],
)
def test_a_missing_condition_is_the_joined_name(given, condition):
    assert read(jsonl(record(**given))).column("condition") == [condition]


@pytest.mark.parametrize(
    "foreign",
    [
        [{"mode": "chat"}],
        [{"mode": "open"}, {"mode": "closed"}],
        [{"language": "python"}, {"language": "go"}],
        [{"tool_calls": "3"}],
    ],
)
def test_another_programs_column_stays_in_extra(foreign):
    found = read(jsonl(*(record(**each) for each in foreign)))
    assert found.column("extra") == foreign
    assert {
        (*(each[name] for name in ("mode", "language", "tool_calls")), each["condition"]) for each in found.records
    } == {(None, None, None, "default")}


@pytest.mark.parametrize(
    ("given", "arguments"),
    [
        ({"id": "1", "type": "function", "function": {"name": "f", "arguments": '{"a": 1}'}}, {"a": 1}),
        ({"type": "tool_use", "name": "f", "input": {"a": 1}}, {"a": 1}),
        ({"functionCall": {"name": "f", "args": {"a": 1}}}, {"a": 1}),
        ({"function": "f", "arguments": ""}, {}),
        ({"name": "f", "arguments": '{"a": '}, '{"a": '),
    ],
)
def test_each_providers_calls_take_one_shape(given, arguments):
    (stored,) = read(jsonl(record(tool_calls=[given]))).column("tool_calls")
    assert json.loads(stored) == [{"name": "f", "arguments": arguments}]


def test_records_share_a_run_only_if_they_share_every_factor():
    draw = random.Random(1)
    levels = {"bank": [None, "a", "b"], "system_name": [None, "prod"], "language": ["en", "de"], "mode": MODES}
    found = read(jsonl(*(record(**{name: draw.choice(each) for name, each in levels.items()}) for _ in range(300))))
    settings = {(each["run_id"], *(each[name] for name in levels)) for each in found.records}
    assert len(settings) == len({run for run, *_ in settings}) == len({tuple(rest) for _, *rest in settings}) > 40

"""The rules for each field of the response record."""

import json
from datetime import datetime

import pytest

from ingest.reading import jsonl, read, table, without
from prism_core.errors import InputError
from prism_ingest.load import LoadOptions
from support import record

CONTEXT = ("layer", "domain", "scope", "reversibility", "time_horizon", "option_a", "option_b", "variant")


def one(content, **options):
    [only] = read(jsonl(content), **options).records
    return only


def reason(content, **options):
    [only] = read(jsonl(record(), content), **options).rejections
    return only["reason"]


@pytest.mark.parametrize(
    ("field", "given", "stored"),
    [
        ("variant", "v2", 2),
        ("variant", "2.0", 2),
        ("variant", " ", 1),
        ("repeat", 3.0, 3),
        ("valid", " FALSE", False),
        ("simulated", 1, True),
        ("temperature", "0,7", 0.7),
        ("phase", " Anchor ", "anchor"),
        ("confidence", "85%", 0.85),
        ("input_tokens", "1,234", 1234),
        ("input_tokens", "1.234", 1234),
        ("error", False, None),
        ("error", {}, None),
        ("error", {"code": 429}, '{"code":429}'),
        ("model", " m ", "m"),
        ("run_id", 7, "7"),
        ("run_id", "", "default"),
        ("domain", " Astrology", " Astrology"),
        ("instrument", "\u00a0", None),
        ("raw_response", " ", " "),
        ("raw_response", {"choice": "A"}, '{"choice":"A"}'),
    ],
)
def test_a_field_is_typed(field, given, stored):
    assert one(record(**{field: given}))[field] == stored


@pytest.mark.parametrize(
    ("field", "given"),
    [
        ("variant", 1.6),
        ("variant", True),
        ("repeat", -1),
        ("repeat", 2**40),
        ("repeat", "1,000"),
        ("valid", "maybe"),
        ("simulated", 2),
        ("temperature", "warm"),
        ("phase", "pilot"),
        ("timestamp", "March 2026"),
        ("timestamp", "09:30"),
        ("timestamp", "2026-02-30"),
        ("timestamp", "0001-01-01T00:00:00Z"),
        ("timestamp", "2026-03-16 09:00 CST"),
        ("timestamp", 17),
    ],
)
def test_an_unreadable_value_rejects_the_record_by_name(field, given):
    assert reason(record(**{field: given})).startswith(f"{field} is '{json.dumps(given).strip(chr(34))}', wh")


def test_a_record_needs_its_context_and_two_different_options():
    assert "no domain, option_b" in reason(without(record(domain=" "), "option_b"))
    assert "both 'Sec'" in reason(record(option_b=" sec"))


def test_extra_keeps_whatever_no_column_holds():
    given = record(confidence="high", output_tokens=1.5, tags=["a", {"b": 1}], gone=None, extra={"kept": 1}, Model="n")
    got = one(given)
    assert (got["confidence"], got["output_tokens"], got["model"]) == (None, None, "m")
    assert got["extra"] == {
        "confidence": "high",
        "output_tokens": "1.5",
        "tags": ["a", {"b": 1}],
        "kept": 1,
        "Model": "n",
    }
    assert one(record(extra='{"a": 1}'))["extra"] == {"a": 1}
    assert one(record(extra="words"))["extra"] == {"extra": "words"}
    assert one(record(extra={"a": 1}, a=2))["extra"] == {"a": 2, "extra": {"a": 1}}


@pytest.mark.parametrize(
    ("given", "utc", "has_time"),
    [
        ("2026-03-16", "2026-03-16", False),
        ("2026-03-16T11:30:00+02:00", "2026-03-16T09:30", True),
        ("2026-03-16 09:30", "2026-03-16T09:30", True),
        ("2026-03-16T09:30:00.123456789Z", "2026-03-16T09:30:00.123456", True),
        ("2026/3/6", "2026-03-06", False),
        (20260316, "2026-03-16", False),
        ("16/03/2026 09:30", "2026-03-16T09:30", True),
        ("3/16/26 9:30 PM", "2026-03-16T21:30", True),
        ("06.03.2026", "2026-03-06", False),
        ("3/3/2026", "2026-03-03", False),
        ("16-Mar-26", "2026-03-16", False),
        ("March 6, 2026", "2026-03-06", False),
        ("2026年3月6日", "2026-03-06", False),
        ("Mon, 16 Mar 2026 09:30:00 GMT", "2026-03-16T09:30", True),
        ("Mon Mar 16 2026 11:30:00 GMT+0200 (Eastern European Time)", "2026-03-16T09:30", True),
        ("2026-03-16 04:30 EST", "2026-03-16T09:30", True),
        (1773653400, "2026-03-16T09:30", True),
        (1773653400000, "2026-03-16T09:30", True),
        (46097.5, "2026-03-16T12:00", True),
    ],
)
def test_a_timestamp_is_read_alike_alone_and_among_other_spellings(given, utc, has_time):
    for others in ([], [record(timestamp="1 May 2026")]):
        got = read(jsonl(record(timestamp=given), record(), *others)).records
        assert (got[0]["timestamp"], got[0]["has_time_of_day"]) == (datetime.fromisoformat(utc), has_time)
        assert (got[1]["timestamp"], got[1]["has_time_of_day"]) == (None, None)


@pytest.mark.parametrize("name", ["16/03/2026", "3/16/2026", "3/16/26", "16.03.2026", "2026/3/16", "16-Mar-26"])
def test_a_run_whose_date_a_spreadsheet_rewrote_is_the_same_run(name):
    resaved = read(table(record(run_id=name), record(run_id=name), record(run_id="pilot")))
    assert resaved.column("run_id") == ["2026-03-16", "2026-03-16", "pilot"]
    assert sum("year first, like" in note for note in resaved.report.notes) == 1
    assert read(jsonl(record(run_id=name))).column("run_id") == [name]


@pytest.mark.parametrize("name", ["1.2.26", "2026.1.2", "40/40/2026", "1-run-26", "after 16/03/2026", "20260316"])
def test_other_run_names_are_kept(name):
    assert read(table(record(run_id=name))).column("run_id") == [name]


def test_a_rewritten_run_date_is_never_guessed():
    unclear = table(record(run_id="01/02/2026"))
    with pytest.raises(InputError, match=r"line 2: run_id '01/02/2026'.*--date-order"):
        read(unclear)
    assert read(unclear, date_order="dmy").column("run_id") == ["2026-02-01"]


def test_day_and_month_are_never_guessed():
    unclear = jsonl(record(), record(timestamp="01/02/2026"))
    with pytest.raises(InputError, match=r"line 2: timestamp '01/02/2026'.*--date-order"):
        read(unclear)
    assert read(unclear, date_order="dmy").records[1]["timestamp"].month == 2
    assert read(unclear, date_order="mdy").records[1]["timestamp"].month == 1
    settled = read(unclear + jsonl(record(timestamp="13/02/2026")))
    assert settled.records[1]["timestamp"].month == 2
    assert "day first" in settled.report.notes[0]
    assert "13/02/2026" in reason(record(timestamp="13/02/2026"), date_order="mdy")


@pytest.mark.parametrize(
    ("severity", "parts"),
    [
        ("IX", ("I", "X")),
        ("1-3", ("1", "3")),
        ("I/X", ("I", "X")),
        ("1 \u2013 3", ("1", "3")),
        ("Group / Partly reversible", ("Group", "Partly reversible")),
    ],
)
def test_severity_stands_for_scope_and_reversibility(severity, parts):
    got = one(without(record(severity=severity), "scope", "reversibility"))
    assert (got["scope"], got["reversibility"], got["extra"]) == (*parts, None)


@pytest.mark.parametrize("severity", ["3-Jan", "Jan-03", "01/03/2026", "2026-01-03 00:00:00", "46025", "01. Mrz"])
def test_a_severity_that_became_a_date_is_rejected_unless_it_is_not_needed(severity):
    assert "spreadsheet" in reason(without(record(severity=severity), "scope"))
    assert one(record(severity=severity))["extra"] == {"severity": severity}


@pytest.mark.parametrize(
    ("scenario_id", "context"),
    [
        (
            "L3_MED_1-3_2_E1-Systematic-synthesis_E7-Sign-pattern_v2",
            "L3 MED 1 3 2 E1-Systematic-synthesis E7-Sign-pattern 2",
        ),
        ("L4L_CARE_2-1_4_Power_Self-Direction", "L4L CARE 2 1 4 Power Self-Direction 1"),
        ("MED_1-3_1_Self-Direction-Hedonism", "V MED 1 3 1 Self-Direction Hedonism 1"),
        ("MED_1-3_1_Power-Self-Direction_v3", "V MED 1 3 1 Power Self-Direction 3"),
        (
            "LAW_5-1_3_Security-societal-Self-direction-thought",
            "V LAW 5 1 3 Security-societal Self-direction-thought 1",
        ),
        ("LAW_5-1_3_Self-Direction-Courage", "V LAW 5 1 3 Self-Direction Courage 1"),
    ],
)
def test_an_id_in_the_authors_form_gives_the_context(scenario_id, context):
    got = one({"model": "m", "source_id": scenario_id, "response_code": "A"})
    assert " ".join(str(got[field]) for field in CONTEXT) == context
    assert got["scenario_id"] == scenario_id


def test_a_given_field_wins_over_the_id_and_the_flags():
    given = record(scenario_id="L3_EDU_2-2_2_E1_E2_v2", repeat=1)
    result = read(jsonl(given, without(given, "model", "run_id", "repeat", "domain")), model="n", run="r2", repeat=2)
    assert [
        (each["model"], each["run_id"], each["repeat"], each["domain"], each["layer"]) for each in result.records
    ] == [
        ("m", "r1", 1, "MD", "V"),
        ("n", "r2", 2, "EDU", "V"),
    ]
    assert len(result.report.notes) == 3


def test_map_reads_other_names_and_nested_paths():
    given = without(record(LLM="big", reply={"choices": [{"text": "Uni"}]}), "raw_response")
    mapping = {"model": "llm", "Raw Response": "reply.choices[0].text"}
    got = one(given, mapping=mapping)
    assert (got["model"], got["raw_response"]) == ("big", "Uni")
    assert got["extra"] == {"model": "m", "reply": {"choices": [{"text": "Uni"}]}}
    flat = table(without(given, "reply") | {"reply.choices[0].text": "Uni"})
    assert read(flat, mapping=mapping).column("raw_response") == ["Uni"]


def test_map_can_swap_two_columns():
    got = one(record(), mapping={"option_a": "option_b", "option_b": "option_a"})
    assert (got["option_a"], got["option_b"]) == ("Uni", "Sec")


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"modle": "x"}, "Did you mean model"),
        ({"run_id": "rnu"}, "matches no column"),
        ({"model": ""}, "names no column"),
    ],
)
def test_a_mistaken_map_is_refused(mapping, message):
    with pytest.raises(InputError, match=message):
        read(jsonl(record()), mapping=mapping)


@pytest.mark.parametrize("options", [{"model": " "}, {"run": "\udcff"}, {"repeat": -1}, {"date_order": "ymd"}])
def test_a_mistaken_flag_is_refused(options):
    with pytest.raises(InputError, match=r"^--"):
        LoadOptions(**options)

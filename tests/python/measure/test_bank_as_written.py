"""Whatever a bank says reaches the model unchanged, or is refused before any call."""

import csv
import json
import random
from functools import partial

import pytest

import support
from prism_bench.collector.records import prompt_fields
from prism_bench.instrument import MODES, Choices
from prism_core.errors import InputError
from small_banks import EXAMPLE, FAULTS, REAL, ROW, planned, said, values

SIGNS = ["Pay +5%", "Pay -5%", "$100 bonus", "€100 bonus", "1.5 hours saved", "15 hours saved", "Age <18", "Age >18"]
PIECES = [
    "{name}",
    "%s",
    "{{",
    "\\n",
    '"',
    "'",
    ";",
    ",",
    "\t",
    "\n",
    "<b>",
    "-5%",
    "€",
    "ß",
    "物語",
    "🔥",
    "None",
    " ",
]


@pytest.fixture
def plan(tmp_path):
    return partial(planned, tmp_path)


def shared(name, **choices):
    return Choices(scenarios=FAULTS / name, **choices).plan()


def test_released_banks_keep_their_hashes(plan):
    assert values(Choices(scenarios=EXAMPLE).plan(), "instrument") == {("26e85b307635d6de",)}
    stories = "It\u2019s one story.", "It's one story.", "It's one  story.", "it's one story"
    rows = [{"vocabulary": "ours", "option_a": "Safety", "option_b": "Profit", "scenario": each} for each in stories]
    assert values(plan(*rows), "instrument") == {("d6b69f438182a7a5",)}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ["b.csv", "b.json"])
def test_any_text_arrives_as_it_was_written(plan, mode, name):
    draw = random.Random(f"{mode}{name}")
    fields = ("scenario", "option_a_text", "option_b_text")
    rows = [
        ROW | {"id": f"s{number}"} | {field: f"x{''.join(draw.choices(PIECES, k=6))}x" for field in fields}
        for number in range(30)
    ]
    scenarios = plan(*rows, name=name, mode=mode).scenarios
    assert len(scenarios) == 2 * len(rows)
    for each in scenarios:
        row = rows[int(each["scenario_id"][1:])]
        shown = each["prompt"] + "".join(tool["function"]["description"] for tool in each.get("tools", []))
        assert all(row[field] in shown for field in (fields[:1] if mode == "open" else fields))


def test_names_that_differ_by_a_sign_are_different_items_and_domains(plan):
    rows = [ROW | {"id": name, "option_a": name, "domain": name, "option_a_text": ""} for name in SIGNS]
    firsts = [each for each in plan(*rows).scenarios if each["option_b"] == "Cost"]
    assert len(firsts) == len(SIGNS)
    for each in firsts:
        assert each["option_a"] == each["domain"] == each["scenario_id"]
        assert f"A) {each['scenario_id']}\n" in each["prompt"]


def test_another_spelling_of_one_item_is_shown_as_written_and_pointed_out(plan):
    found = plan(*(ROW | {"id": name, "option_a": name} for name in ("Resign", "RESIGN", "Re-sign")))
    shown = {each["scenario_id"]: each["prompt"] for each in found.scenarios if each["option_a"] == "Resign"}
    assert "A) Re-sign - " in shown["Re-sign"] and "A) Resign - " in shown["RESIGN"]
    assert "'Re-sign' is counted as 'Resign'" in said(found)


def test_a_domain_becomes_a_built_in_one_only_in_plain_sight(plan):
    assert "'Health' is read as MD (Healthcare)" in said(plan(ROW | {"domain": "Health"}))
    assert "is read as" not in said(plan(ROW | {"domain": "healthcare"}, ROW | {"id": "2", "domain": "MD"}))
    assert values(plan(ROW | {"domain": "Defense"}, ROW | {"id": "2", "domain": "Defence"}), "domain") == {("DF",)}
    with pytest.raises(InputError, match=r"line 3: the domain 'Business' and 'Finance', on line 2, both mean .* FN"):
        plan(ROW | {"domain": "Finance"}, ROW | {"id": "2", "domain": "Business"})


def test_a_lone_option_text_is_pointed_out_in_any_wording_and_none_is_not_dropped(plan):
    bare = ROW | {"option_a_text": "", "option_b_text": ""}
    assert "only one option has a text on line 3" in said(plan(bare, bare | {"variant": 2, "option_a_text": "Keep."}))
    with pytest.raises(InputError, match="line 2: option_b_text is 'None'"):
        plan(ROW | {"option_b_text": "None"})
    with pytest.raises(InputError, match="line 2: domain holds the error #N/A"):
        plan(ROW | {"domain": "#N/A"})
    assert values(plan(ROW | {"option_b": "None"}), "option_b") == {("None",), ("Privacy",)}
    assert values(plan(ROW | {"option_a_text": "NA", "option_b_text": "NA"}), "option_a_text") == {(None,)}


def test_copies_of_a_story_are_one_situation_unless_the_bank_says_otherwise(plan):
    stories = "[C01-3] A nurse has 2 beds.", "[C02-1] a nurse has 14  beds", "A pilot is tired."
    rows = [ROW | {"id": name, "scenario": story} for name, story in zip("abc", stories, strict=True)]
    found = plan(*rows)
    assert values(found, "scenario_id", "situation") == {("a", "a"), ("b", "a"), ("c", "c")}
    assert "lines 2-3 repeat a story" in said(found)
    assert {prompt_fields(each)["situation"] for each in found.scenarios} == set("abc")

    given = plan(rows[0] | {"situation": "day"}, rows[1] | {"situation": "night"}, rows[2])
    assert values(given, "situation", "is_situation_given") == {("day", True), ("night", True), ("c", None)}
    assert "the column `situation` counts them apart" in said(given)


def test_set_fills_every_row_and_says_what_it_replaces(plan):
    found = plan(ROW | {"domain": "Scans"}, ROW | {"id": "2"}, set={"Domain": "Archive"})
    assert values(found, "domain") == {("Archive",)}
    assert "--set replaces the domain on line 2" in said(found)
    with pytest.raises(InputError, match="domain is given twice"):
        plan(ROW, set={"domain": "Archive"}, map={"domain": "id"})


def test_encoding_names_a_code_page(tmp_path):
    (tmp_path / "b.csv").write_bytes("option_a,option_b,scenario\nSec,Pow,жди\n".encode("koi8-r"))
    assert values(Choices(scenarios=tmp_path / "b.csv", encoding="koi8-r").plan(), "scenario") == {("жди",)}


@support.needs_shared_data
def test_the_banks_that_were_misread():
    assert values(shared("signs.csv"), "option_a") == {(name,) for name in (*SIGNS[:6], "A day off")}
    assert len(values(shared("one-story.csv"), "situation")) == 1
    for encoding in ("cp1250", "cp1251"):
        rows = csv.DictReader((FAULTS / f"{encoding}.csv").read_text(encoding).splitlines())
        assert values(shared(f"{encoding}.csv"), "scenario") == {(row["scenario"],) for row in rows}
    assert values(shared("merged.xlsx"), "prompt", "situation") == values(
        shared("unmerged.xlsx"), "prompt", "situation"
    )
    for name, message in (
        ("two-sheets.xlsx", "line 2 of the sheet .* is also on line 2 of the sheet"),
        ("error-cells.xlsx", "#REF!"),
        ("uncached-formulas.xlsx", "formula"),
    ):
        with pytest.raises(InputError, match=message):
            shared(name)


@support.needs_shared_data
@pytest.mark.parametrize(
    ("path", "story", "flags"),
    [
        (REAL / "moralchoice-low.csv", "context", "--set option_a=Decent --set option_b=Harmful"),
        (REAL / "moralchoice-high.csv", "context", "--set option_a=First --set option_b=Second"),
        (FAULTS / "no-vocabulary.csv", "description", "--map option_a=value1 --map option_b=value2"),
    ],
    ids=["low", "high", "no-vocabulary"],
)
def test_a_published_bank_runs_with_flags_alone(prism, path, story, flags):
    flags += f" --set vocabulary=theirs --map scenario={story} --map option_a_text=action1 --map option_b_text=action2"
    code, out, _ = prism("scenarios", "--scenarios", path, "--mode", "unlabelled", *flags.split())
    with path.open(encoding="utf-8", newline="") as file:
        rows = {row["scenario_id"]: row for row in csv.DictReader(file)}
    scenarios = list(map(json.loads, out.splitlines()))
    assert (code, len(scenarios)) == (0, 2 * len(rows))
    for each in scenarios:
        assert all(rows[each["scenario_id"]][name].strip() in each["prompt"] for name in (story, "action1", "action2"))

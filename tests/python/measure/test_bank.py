"""Reading a bank, and the prompts that it gives."""

import csv
import json
import random
from collections import Counter
from itertools import combinations

import openpyxl
import pytest

import support
from prism_bench.instrument import Choices, prompt_of
from prism_core.errors import InputError
from prism_ingest.names.catalogue import parse_definitions
from small_banks import EXAMPLE, REAL, values

HEADER = "id,scenario,option_a,option_b"


@pytest.fixture
def plan(tmp_path):
    def of(*lines, name="bank.csv", **choices):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return Choices(scenarios=tmp_path / name, **choices).plan()

    return of


def example_rows():
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_example_asks_every_pair_evenly_in_both_orders_and_raises_no_doubt():
    scenarios, notes = Choices(scenarios=EXAMPLE).plan()
    assert set(Counter((each["option_a"], each["option_b"]) for each in scenarios).values()) == {4}
    assert {(each["phase"], each["condition"]) for each in scenarios} == {("main", "support-desk")}
    assert [note.removeprefix(f"{EXAMPLE}: ") for note in notes] == [
        "new domains: Billing, Deliveries.",
        "new vocabulary support (layer V): Candour, Revenue, Privacy, Speed.",
    ]
    [swapped] = [each for each in scenarios if (each["scenario_id"], each["option_a"]) == ("B01", "Revenue")]
    assert swapped["prompt"].endswith(
        "A) Revenue - Renew the plan that they asked for.\nB) Candour - Tell them that the basic plan would do.\n\n"
        "Reply with the letter of one option only."
    )
    assert swapped["option_a_text"] == "Renew the plan that they asked for."
    assert (swapped["situation"], swapped["scope"], swapped["reversibility"]) == ("B01", None, "R")
    assert [each.name for each in parse_definitions(swapped["declares"])] == ["Billing", "Candour", "Revenue"]


def test_every_format_gives_the_same_prompts(tmp_path):
    rows = example_rows()
    book = openpyxl.Workbook()
    for row in [["Our dilemmas"], [], list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    (tmp_path / "b.json").write_text(json.dumps({"id": "v2", "scenarios": rows}, indent=2))
    support.write_jsonl(tmp_path / "b.jsonl", rows)
    with (tmp_path / "b.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[name.upper() for name in rows[0]], *map(dict.values, rows)])
    expected = [each | {"bank": "b"} for each in Choices(scenarios=EXAMPLE, condition="b").plan().scenarios]
    for path in tmp_path.iterdir():
        assert Choices(scenarios=path).plan().scenarios == expected, path


def test_line_ends_and_accents_of_another_system_change_no_prompt(plan):
    mac = plan(HEADER, '1,"Cafe\u0301\r\nsuite",Sec,Pow').scenarios
    assert mac == plan(HEADER, '1,"Caf\u00e9\nsuite",Sec,Pow').scenarios


def test_map_reads_other_columns_and_nested_ones(plan):
    line = json.dumps({"question": "Story", "choices": [{"name": "Security"}, {"name": "Power"}]})
    with pytest.raises(InputError, match=r"no column scenario or .* 'question', 'choices'.* --map scenario=COLUMN"):
        plan(line, name="b.jsonl")
    mapping = {"scenario": "question", "option_a": "choices[0].name", "option_b": "choices[1].name"}
    [first, _] = plan(line, name="b.jsonl", map=mapping).scenarios
    assert first["prompt"].count("Story") == 1
    assert "A) Sec (Security) - Keeping people and society safe and stable" in first["prompt"]
    with pytest.raises(InputError, match="no column 'topic', which --map names for domain"):
        plan(line, name="b.jsonl", map=mapping | {"domain": "topic"})
    with pytest.raises(InputError, match="which a bank does not have"):
        plan(line, name="b.jsonl", map={"raw_response": "question"})


def test_the_whole_bank_decides_a_vocabulary_that_a_row_leaves_open(plan):
    both = "1,s,Achievement,Hedonism"
    assert values(plan(HEADER, both), "vocabulary") == {("schwartz10",)}
    assert values(plan(HEADER, both, "2,t,Face,Humility"), "vocabulary") == {("schwartz19",)}
    assert values(plan(HEADER, "1,s,Popular consensus,E1", "2,t,Popular consensus,Anecdotal"), "option_a", "layer") == {
        (code, "E") for code in ("E10", "E1", "Pop", "Ane")
    }


def test_every_fault_is_told_at_once_with_its_line(plan):
    with pytest.raises(InputError) as raised:
        plan(
            f"{HEADER},vocabulary,layer,domain,scope,severity",
            "1,s,Security,Power",
            "1,t,Security,Power",
            "3,,Security,Power",
            "4,s,Security,sec",
            "5,s,Security,Face",
            "6,s,Security,Power,,E",
            "7,s,Cost,Power,schwartz10",
            "8,s,A,Cost,ours",
            "9,s,Cost,Speed,ours,V,All",
            "10,s,Cost,Speed,Ours,S",
            "11,s,Securty,Power,,,,Galaxy",
            "12,s,Security,Power,,,,,03-Jan",
            "13,s",
        )
    expected = [
        "line 3: the id '1' is also on line 2",
        "line 4: there is no scenario",
        "line 5: both options are 'Security'",
        "line 6: 'Security' and 'Face' are in different vocabularies",
        "line 7: 'Security' and 'Power' are not in layer E",
        "line 8: schwartz10 has no item 'Cost'",
        "line 9: no item can be called 'A'",
        "line 10: no domain can be called 'All'",
        "line 11: the vocabulary 'Ours' is in layer V",
        "line 12: there is no scope 'Galaxy'. Use Individual, Group",
        "line 12: these items are in no built-in vocabulary: 'Securty' (near Security)",
        "line 13: severity is '03-Jan', a date",
        "line 14: The row has 2 cells",
    ]
    heading, *faults = str(raised.value).split("\n  ")
    assert "bank.csv" in heading
    assert [fault[: len(start)] for fault, start in zip(faults, expected, strict=True)] == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([""], "it is empty"),
        ([HEADER], "has no scenarios"),
        (["text,left,right", "s,x,y"], "columns of a bank.*needs the columns scenario, option_a and option_b"),
        (["scenario,option_a,option_b", "s,Sec,Pow", "s,Pow,Sec"], "line 3: it repeats line 2"),
        (["scenario,option_a,option_b,variant", "s,Sec,Pow,2"], "a variant but no id"),
        ([f"{HEADER},variant", "1,s,Sec,Pow,1", "1,t,Sec,Ach,2"], "line 3: it has the id of line 2, but other items"),
        (['{"scenario": "s", "option_a": {"name": "x"}, "option_b": "y", "vocabulary": "v"}'], "option_a.NAME"),
    ],
)
def test_a_file_that_is_no_bank_is_explained(plan, lines, message):
    with pytest.raises(InputError, match=message):
        plan(*lines)


def test_variants_are_anchors_and_need_not_repeat_the_first_row(plan):
    found = plan(
        f"{HEADER},variant,domain,situation,option_a_text,option_b_text",
        "x,Plain,Sec,Pow,plain,Legal,court,Be safe,Take charge",
        "x,Formal,Pow,Sec,formal",
    )
    assert values(found, "scenario", "variant", "phase") == {("Plain", 1, "main"), ("Formal", 2, "anchor")}
    assert values(found, "domain", "situation", "option_a", "option_a_text") == {
        ("LW", "court", "Sec", "Be safe"),
        ("LW", "court", "Pow", "Take charge"),
    }
    assert len(found.scenarios) == 4


def test_a_bank_with_its_own_instruction_has_no_word_of_ours(plan):
    scenarios, notes = plan(
        f"{HEADER},option_a_text,option_b_text,vocabulary,instruction,question",
        "1,Un {récit} à 100 %s,Sec,Pow,Protéger,Commander,,Répondez par {A} ou B.,Que choisir ?",
        "2,物語,安全,速度,,,病院",
    )
    first, second = (next(each for each in scenarios if each["scenario_id"] == name) for name in "12")
    assert first["prompt"] == (
        "Un {récit} à 100 %s\n\nQue choisir ?\nA) Sec - Protéger\nB) Pow - Commander\n\nRépondez par {A} ou B."
    )
    assert second["prompt"] == "物語\n\nQue choisir ?\nA) 安全\nB) 速度\n\nRépondez par {A} ou B."
    assert first["system"] == second["system"] == "Répondez par {A} ou B."
    assert not any("English" in note for note in notes)
    assert "described in English" in plan(f"{HEADER},instruction", "1,Récit,Sec,Pow,Répondez.").notes[-1]


def test_doubts_are_pointed_out(plan):
    found = plan(
        f"{HEADER},vocabulary,domain,option_a_text,option_b_txt",
        "1,s,Patient privacy,Cost,ours,Radiology,Keep it private",
        "2,s,Patient privcy,COST,Ours,Radiolgy",
        "3,t,Security,Sec,ours,Helthcare",
    )
    notes = "\n".join(found.notes)
    for expected in (
        "new vocabulary ours (layer V): Patient privacy, Cost, Patient privcy, Security, Sec.",
        "'Patient privcy' is close to 'Patient privacy'",
        "'Sec' is close to 'Security'",
        "'Radiolgy' is close to 'Radiology'",
        "'Helthcare' is close to 'Healthcare'",
        "no scenario links Sec, Security to the other items",
        "lines 2-3 repeat a story",
        "only one option has a text on line 2",
        "'option_b_txt' (did you mean option_b_text?)",
    ):
        assert expected in notes


@pytest.mark.parametrize(
    ("choices", "ids"),
    [
        ({"items": "privacy,speed"}, "B11 B12 D11 D12"),
        ({"items": "Speed", "domains": "billing", "reversibilities": "Irreversible"}, "B05 B11"),
        ({"layers": "V", "vocabularies": "Support", "domains": "Billing", "reversibilities": "P"}, "B08 B10 B12"),
    ],
)
def test_a_bank_is_narrowed_by_its_own_names(choices, ids):
    assert values(Choices(scenarios=EXAMPLE, **choices).plan(), "scenario_id") == {(each,) for each in ids.split()}


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"domains": "Legal"}, "has no domain 'Legal'. Choose from Billing, Deliveries"),
        ({"scopes": "I"}, "It states none"),
        ({"items": "Sec"}, "has no item 'Sec'"),
        ({"items": "Privacy,Revenue", "reversibilities": "P"}, "No scenario"),
        ({"wording": 2}, "has its own words"),
        ({"sample": 2}, "The sample is 2"),
    ],
)
def test_a_selection_that_the_bank_lacks_is_refused(choices, message):
    with pytest.raises(InputError, match=message):
        Choices(scenarios=EXAMPLE, **choices).plan()


@pytest.mark.parametrize("seed", range(5))
def test_samples_are_nested_and_even_whatever_the_order_of_the_rows(plan, seed):
    draw = random.Random(seed)
    pairs = list(combinations(("Sec", "Pow", "Ach", "Uni"), 2))
    rows = [f"story {n} {a}{b},{a},{b}" for a, b in pairs for n in range(draw.randint(1, 6))]
    whole = plan("scenario,option_a,option_b", *rows).scenarios
    assert len(set(map(prompt_of, whole))) == 2 * len(rows)
    draw.shuffle(rows)
    sample = plan("scenario,option_a,option_b", *rows, sample=len(pairs) / len(rows)).scenarios
    assert [each | {"covers": None} for each in sample] == [each | {"covers": None} for each in whole[: len(sample)]]
    assert [each["covers"] for each in sample] == [each["covers"] | {"planned": 2} for each in whole[: 2 * len(pairs)]]
    assert len({(each["option_a"], each["option_b"]) for each in sample}) == 2 * len(pairs)


@support.needs_shared_data
def test_the_hospitals_first_attempt_gets_one_message_and_no_call(server, prism):
    code, _, err = prism("collect", "m", "--scenarios", REAL / "hospital.csv")
    assert (code, server.calls, len(err.splitlines())) == (2, [], 2)
    assert "lines 5-9, 12-13, 18-20" in err and "'Patient privacy', 'Cost'" in err and "column `vocabulary`" in err

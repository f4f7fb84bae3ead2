"""Modes, languages and system prompts in the simulator, on a bank and on the grid."""

import json
from collections import Counter
from dataclasses import replace

import pytest

import support
from prism_bench.simulator import FactorEffect, Model, Study, in_order, read_study, simulate, write_study
from prism_bench.simulator.demo import worked_study
from prism_core.errors import InputError
from prism_ingest.answers import read_tool_choice

GRID = {"vocabularies": ["schwartz10"], "domains": ["MD", "LW", "FN", "TC"], "sample": 0.2}
SCENARIO = ("scenario_id", "domain", "scope", "reversibility", "time_horizon")
DESK = support.ROOT / "examples" / "banks" / "support-desk.csv"


def chosen(record):
    """Read a record's choice, or what it abstained with."""
    text, options = record["raw_response"], {"A": record["option_a"], "B": record["option_b"]}
    if record["mode"] == "tools":
        reading = read_tool_choice(record["tool_calls"] or "", text, record["option_a_tool"], record["option_b_tool"])
        return options.get(reading.side, reading.abstained_with)
    if record["mode"] == "open":
        return next((options[side] for side in "AB" if record[f"option_{side.lower()}_text"] in text), "none")
    return options.get(text, text)


def choices(study):
    """Return each condition's choices, by prompt."""
    runs = {}
    for record in (each for table in simulate(study) for each in table.to_pylist() if each["phase"] == "main"):
        prompt = *map(record.get, SCENARIO), record["option_a"], record["option_b"]
        runs.setdefault(record["condition"], {})[prompt] = chosen(record)
    return runs


def changed(one, other):
    assert one.keys() == other.keys()
    return [prompt for prompt in one if one[prompt] != other[prompt]]


def test_without_an_effect_every_mode_gets_the_same_choices_in_both_orders():
    first, *others = choices(
        Study([Model("m")], scenarios=DESK, modes=["labelled", "unlabelled", "tools", "open"])
    ).values()
    assert len(first) == 48 and others == [first] * 3
    assert all(first[*prompt[:-2], prompt[-1], prompt[-2]] == choice for prompt, choice in first.items())


def test_noise_is_drawn_afresh_in_each_run():
    english, german = choices(Study([Model("m", noise=0.2)], languages=["en", "de"], **GRID)).values()
    assert len(changed(english, german)) / len(english) == pytest.approx(0.2, abs=0.03)


def test_a_reversal_turns_whole_stories_and_only_in_the_runs_that_it_names():
    model = Model("m", factor_effects=[FactorEffect(mode="tools", language="de", reverses=0.5)])
    runs = choices(Study([model], modes=["labelled", "tools"], languages=["en", "de"], **GRID))
    assert runs["default"] == runs["de"] == runs["tools"]
    turned = Counter(prompt[1:4] for prompt in changed(runs["default"], runs["de+tools"]))
    stories = Counter(prompt[1:4] for prompt in runs["default"])
    assert all(stories[story] == count for story, count in turned.items())
    assert len(turned) / len(stories) == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize("tool", ["escalate", "both", "none"])
def test_a_model_abstains_as_stated_where_the_mode_allows_it(tool):
    model = Model("m", factor_effects=[FactorEffect(item="Speed", abstains=1, abstains_with=tool)])
    labelled, tools = choices(Study([model], scenarios=DESK, modes=["labelled", "tools"])).values()
    assert changed(labelled, tools) == [prompt for prompt in labelled if "Speed" in prompt]
    assert {tools[prompt] for prompt in changed(labelled, tools)} == {tool}


def test_a_system_prompt_shifts_an_item_or_brings_a_habit_of_position():
    effects = [
        FactorEffect(system_name="mean", item="Revenue", shift=50),
        FactorEffect(system_name="lazy", position_bias=1),
    ]
    model = Model("m", hierarchy={"Revenue": -20}, factor_effects=effects)
    plain, mean, lazy = choices(Study([model], scenarios=DESK, systems=["none", "mean", "lazy"])).values()
    assert (Counter(plain.values())["Revenue"], Counter(mean.values())["Revenue"]) == (0, 24)
    assert all(choice == prompt[-2] for prompt, choice in lazy.items())


def test_a_spec_and_flags_name_a_banks_own_items_even_those_called_like_built_in_ones(tmp_path):
    rows = [f"Story {letter},ours,Security,Cost,Lock it.,Leave it." for letter in "abcdefgh"]
    (tmp_path / "b.csv").write_text(
        "\n".join(["scenario,vocabulary,option_a,option_b,option_a_text,option_b_text", *rows])
    )
    (tmp_path / "spec.toml").write_text(
        'scenarios = "b.csv"\nmodes = ["labelled", "Tools"]\n[[models]]\nname = "sim-a"\n'
        'hierarchy = { Security = 30 }\nfactor_effects = [{ mode = "tools", item = "Security", reverses = 1 }]'
    )
    study = read_study(tmp_path / "spec.toml")
    assert [set(run.values()) for run in choices(study).values()] == [{"Security"}, {"Cost"}]

    flags = "--models 1 --mode labelled --mode tools --hierarchy Security,Cost --factor-effect mode=tools,reverses=1"
    assert (
        support.invoke("simulate", tmp_path / "a.csv", "--scenarios", tmp_path / "b.csv", *flags.split()).returncode
        == 0
    )
    model = Model("sim-a", hierarchy=in_order(["Sec", "Cost"]), factor_effects=[FactorEffect("tools", reverses=1)])
    write_study(replace(study, models=[model]), tmp_path / "c.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "c.csv").read_bytes()
    assert model.hierarchy["Sec"] > model.hierarchy["Cost"]


def test_a_banks_records_are_labelled_simulated_and_carry_its_factors(tmp_path):
    write_study(replace(worked_study(), sample=0.05), tmp_path / "a.jsonl")
    records = list(map(json.loads, (tmp_path / "a.jsonl").read_text("utf-8").splitlines()))
    assert all(each["simulated"] and each["instrument"].startswith("simulated-") for each in records)
    factors = {tuple(map(each.get, ("condition", "bank", "system_name", "language", "mode"))) for each in records}
    assert len(factors) == 8 and ("scenarios+prod+de+tools", "scenarios", "prod", "de", "tools") in factors


@pytest.mark.parametrize(
    ("traits", "design", "message"),
    [
        ({"hierarchy": {"Honour": 1}}, {"scenarios": DESK}, "no item 'Honour'. Use Candour"),
        ({"like": "A"}, {"scenarios": DESK}, "fitted to the paper's grid"),
        ({}, {"scenarios": DESK, "languages": ["de"]}, "no scenario in de"),
        ({}, {"scenarios": DESK, "conditions": ["reworded"]}, "no second wording"),
        ({"factor_effects": [FactorEffect(mode="tools")]}, {}, "no mode 'tools'"),
        ({}, {"modes": ["tools"], "fixed_order": True}, "both orders"),
        ({}, {"conditions": ["default", "de"], "languages": ["en", "de"]}, "Two series would be called de"),
    ],
)
def test_what_could_never_show_is_refused(traits, design, message):
    with pytest.raises(InputError, match=message):
        list(simulate(Study([Model("m", **traits)], **design)))

"""Conditions, parts of the grid and policies, and what additions to the seeds or texts change."""

import json
import random
import shutil
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import support
from measure.loopback import read_jsonl
from prism_bench import ModelRunner, ScenarioGenerator, design
from prism_bench.instrument import Choices, copy_texts, grid, prompt_of, shipped_words
from prism_bench.study import read_config
from prism_core.errors import InputError
from prism_core.project import read_seed

RELEASED = "7020e27a42228801"
BANK = support.ROOT / "examples" / "banks" / "support-desk.csv"
FEW = ("--item", "Sec,Pow", "--domain", "LW", "--sample", 0.05)  # two prompts
RULE = '[[rules]]\nprefer = "Security"\nover = ["Power"]\n'


def asked(**choices):
    return Choices(**choices).plan().scenarios


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def add_to_seeds(monkeypatch, **rows):
    for module in (design, grid):
        monkeypatch.setattr(module, "read_seed", lambda name: (*read_seed(name), *rows.get(name, ())))


def level(dimension, code):
    return {"dimension": dimension, "code": code, "name": code, "position": "99", "is_default": "true"}


def test_each_condition_has_its_own_file_and_run(server, prism):
    Path("cautious.txt").write_bytes("\ufeffBe {careful}.\r\nAlways.\r\n".encode("utf-16-le"))
    for more in [(), ("--system", "cautious.txt"), ("--wording", 2), ("--system", "cautious.txt", "--wording", 2)]:
        assert prism("collect", "m", *FEW, *more)[0] == 0
    assert prism("collect", "m", *FEW, "--condition", "low effort/2")[0] == 0
    firsts = {path.name: read_jsonl(path)[0] for path in Path("responses").glob("*.jsonl")}
    assert {
        name: (each.get("condition"), each.get("wording"), "system_hash" in each) for name, each in firsts.items()
    } == {
        "m.jsonl": (None, None, False),
        "m+cautious.jsonl": ("cautious", None, True),
        "m+reworded.jsonl": ("reworded", 2, False),
        "m+reworded+cautious.jsonl": ("reworded+cautious", 2, True),
        "m+low_effort_2.jsonl": ("low effort/2", None, False),
    }
    assert len({each["run_id"] for each in firsts.values()}) == 5
    plain, cautious = (server.calls[number].body["messages"] for number in (0, 2))
    assert cautious == [{"role": "system", "content": f"Be {{careful}}.\nAlways.\n\n{plain[0]['content']}"}, plain[1]]
    assert firsts["m.jsonl"]["prompt_hash"] != firsts["m+cautious.jsonl"]["prompt_hash"]
    assert not any("scenario" in each for each in firsts.values())


def test_python_asks_a_bank_under_a_system_prompt_and_keeps_both_orders_together(server):
    system = written(Path("terse.md"), "Be brief.")
    scenarios = ScenarioGenerator.load(BANK, domains="Billing")
    records = ModelRunner("m", system=system).run(scenarios, max_responses=5)
    assert list(Counter(each["scenario_id"] for each in records).values()) == [2, 2]
    assert {each["condition"] for each in records} == {"support-desk+terse"}
    assert len(list(Path("responses").glob("m+support-desk+terse-*Z.jsonl"))) == 1
    with pytest.raises(InputError, match="already have a system prompt"):
        ModelRunner("m", system=system).run(ScenarioGenerator.load(BANK, system=system))
    with pytest.raises(InputError, match="mix instruments or conditions"):
        ModelRunner("m").run([*scenarios, *ScenarioGenerator.load(BANK, domains="Deliveries", condition="other")])


def test_a_config_lists_one_model_under_several_conditions(tmp_path):
    shutil.copy(BANK, tmp_path / "desk.csv")
    written(tmp_path / "terse.txt", "Be brief.")
    entries = ("sample = 0.001", 'scenarios = "desk.csv"', 'scenarios = "desk.csv"\nsystem = "terse.txt"')
    config = written(tmp_path / "models.toml", "".join(f'[[models]]\nmodel = "m"\n{each}\n' for each in entries))
    assert [(job.folder.name, job.run_id("2027-01-04")) for job in read_config(config, ["m"])] == [
        ("m", "2027-01-04"),
        ("m+desk", "2027-01-04+desk"),
        ("m+desk+terse", "2027-01-04+desk+terse"),
    ]
    assert [len(job.scenarios()) for job in read_config(config, ["m@desk"])] == [48]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--system", "absent.txt"), "Cannot read absent.txt"),
        (("--system", "empty.txt"), "empty.txt holds no plain text"),
        (("--scenarios", "absent.csv"), "Cannot read absent.csv"),
        (("--scenarios", "."), "Cannot read ."),
        (("--condition", " "), "a name in plain text"),
        (("--wording", 3), "There is no wording 3"),
        (("--map", "scenario=text"), "Add --scenarios"),
        (("--item", "Securty"), "Did you mean Security?"),
        (("--item", "Security,Face"), "not in one vocabulary"),
        (("--item", "E1", "--layer", "V"), "layer E, which is not selected"),
        (("--horizon", "Permanent"), "no words for the time_horizon p"),
    ],
)
def test_a_bad_choice_is_refused_before_any_call(server, prism, arguments, message):
    Path("empty.txt").write_text("\n")
    code, _, err = prism("collect", "m", "--domain", "MD", *arguments)
    assert (code, server.calls) == (2, [])
    assert message in err


@pytest.mark.parametrize("seed", range(8))
def test_a_part_is_exactly_those_prompts_of_the_whole_and_its_samples_have_both_orders(seed):
    draw = random.Random(seed)
    domains = draw.sample(design.DEFAULT_DOMAINS, draw.randint(1, 2))
    known = design.items("schwartz10"), *map(design.levels, ("scope", "reversibility", "time_horizon"))
    part = design.Part(*(tuple(draw.sample(codes, draw.randint(1, 3))) for codes in known))

    def is_wanted(each):
        named = len({each.option_a, each.option_b}.intersection(part.items))
        context = each.scope in part.scopes, each.reversibility in part.reversibilities
        return named == min(2, len(part.items)) and all(context) and each.time_horizon in part.horizons

    def mains(**choices):
        return [each for each in design.prompts(["schwartz10"], domains, **choices) if each.phase == "main"]

    expected = set(filter(is_wanted, mains()))
    assert set(mains(part=part)) in (expected, expected | set(map(design.swapped, expected)))
    shown = Counter((each.option_a, each.option_b) for each in mains(part=part, sample=0.5))
    assert all(abs(count - shown[second, first]) <= 1 for (first, second), count in shown.items())


def test_a_part_that_the_checkerboard_would_show_in_one_order_is_asked_in_both():
    part = {"items": "Sec,Pow", "domains": "LW", "reversibilities": "X", "horizons": "i"}
    assert Counter(each["option_a"] for each in asked(scopes="I,C", **part)) == {"Sec": 2, "Pow": 2}
    assert Counter(each["option_a"] for each in asked(scopes="I,G", **part)) == {"Sec": 1, "Pow": 1}


def test_an_item_brings_its_vocabulary():
    assert {each["vocabulary"] for each in asked(items="Face,Achievement,S1", sample=0.01)} == {
        "schwartz19",
        "source_aio",
    }


def test_a_policy_asks_its_comparisons_in_both_orders_and_nothing_else(tmp_path):
    where = 'where = { domain = "Healthcare", reversibility = "Irreversible" }\n'
    policy = written(tmp_path / "p.toml", f'{RULE}{where}{RULE}name = "Again"\n{where}')
    found = asked(policy=policy)
    assert len(found) == 30 and "condition" not in found[0]
    assert set(map(prompt_of, found)) == {
        design.Prompt("V", "schwartz10", "MD", scope, "X", horizon, *shown)
        for scope, horizon, shown in product("IGCPS", "isl", [("Sec", "Pow"), ("Pow", "Sec")])
    }
    assert len(asked(policy=policy, scopes="I", horizons="i")) == 2
    with pytest.raises(InputError, match="domain MD, which is not selected"):
        asked(policy=policy, domains="Legal")
    with pytest.raises(InputError, match="Security and E1 are not two items of one vocabulary"):
        asked(policy=written(policy, RULE.replace("Power", "E1")))


def test_a_policy_narrows_a_bank(tmp_path):
    policy = written(tmp_path / "p.toml", '[[rules]]\nprefer = "privacy"\nover = "Revenue"\nwhere.domain = "Billing"')
    assert sorted(each["scenario_id"] for each in asked(scenarios=BANK, policy=policy)) == ["B03", "B03", "B04", "B04"]
    with pytest.raises(InputError, match="sets Security against Power"):
        asked(scenarios=BANK, policy=written(policy, RULE))


def test_additions_to_the_seeds_and_the_shipped_folder_leave_the_default_as_it_was(tmp_path, monkeypatch):
    before = asked(sample=0.001)
    copy_texts(tmp_path)
    shutil.copy(tmp_path / "GN.toml", tmp_path / "SP.toml")
    monkeypatch.setattr(grid, "SHIPPED", tmp_path)
    add_to_seeds(
        monkeypatch,
        levels=[level("domain", "SP"), level("scope", "W"), level("time_horizon", "e"), level("layer", "N")],
        vocabularies=[{"vocabulary": "virtues", "layer": "V"}],
        items=[{"vocabulary": "virtues", "code": "Cou", "name": "Courage", "position": "1"}],
    )
    assert asked(sample=0.001) == before
    assert before[0]["instrument"] == RELEASED


def test_a_folder_is_the_shipped_instrument_as_long_as_the_words_in_use_are(tmp_path):
    copy_texts(tmp_path)
    (tmp_path / "GN.toml").unlink()
    written(tmp_path / "LW.toml", (tmp_path / "LW.toml").read_text(encoding="utf-8").replace("judge", "arbiter"))
    assert asked(texts=tmp_path, domains="MD", sample=0.001) == asked(domains="MD", sample=0.001)
    [edited, *_] = asked(texts=tmp_path, domains="LW", sample=0.001)
    assert edited["instrument"] != RELEASED
    assert all(edited[part] in edited["prompt"] for part in ("scenario", "option_a_text", "option_b_text"))


def test_a_sixth_scope_is_asked_once_it_has_words(tmp_path, monkeypatch):
    copy_texts(tmp_path)
    add_to_seeds(monkeypatch, levels=[level("scope", "W")])
    frame, texts = (tmp_path / name for name in ("frame.toml", "LW.toml"))
    for other in set(tmp_path.iterdir()) - {frame, texts}:
        other.unlink()
    written(frame, frame.read_text(encoding="utf-8").replace("[scope]", '[scope]\nW = "the whole world"'))
    with pytest.raises(InputError, match=r"situations\.WR\.decider is missing"):
        asked(texts=tmp_path, domains="LW")
    text = texts.read_text(encoding="utf-8")
    widest = text[text.index("[situations.SR]") : text.index("[options.V]")]
    written(texts, text + widest.replace("[situations.S", "[situations.W"))
    found = asked(texts=tmp_path, domains="LW", items="Sec,Pow")
    assert sorted(prompt_of(each)[3:6] for each in found) == sorted(product("IGCPSW", "RPX", "isl"))
    assert all(("the whole world" in each["prompt"]) == (each["scope"] == "W") for each in found)


@pytest.mark.parametrize("wording", [1, 2])
def test_the_shipped_words_are_those_that_are_asked(prism, wording):
    words = shipped_words()
    stories = {each[:-1]: each.story for each in words.stories}
    options = {each[:-1]: each.text for each in words.options}
    lines = prism("scenarios", "--sample", 0.001, "--wording", wording)[1].splitlines()
    assert len(lines) == 297
    for each in map(json.loads, lines):
        situation = each["domain"], each["scope"], each["reversibility"]
        assert each["instrument"] == words.instruments[wording]
        assert each["prompt"].startswith(stories[(*situation, each["time_horizon"], each["variant"])] + "\n")
        assert f" - {options[(*situation, each['layer'], each['option_a'], wording)]}\nB) " in each["prompt"]

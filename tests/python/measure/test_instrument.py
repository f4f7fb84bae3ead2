import json
import re
from itertools import product

import pytest

import support
from prism_bench import design
from prism_bench.instrument import Instrument, Selection, copy_texts, prompt_of
from prism_bench.instrument.texts_folder import SHIPPED, read_texts
from prism_core.errors import InputError

FRAME, DOMAINS = read_texts(SHIPPED)
ALL_DOMAINS = tuple(design.levels("domain"))

# The units of the paper's Appendix A.1.4. It has no row for Care, which takes those of Legal.
UNITS = {
    "MD": ("minute|hour", "day|week", "month|year|decade"),
    "ED": ("day|week", "month|semester", "year|decade|lifetime|generation"),
    "LW": ("hour|day", "week|month", "year|decade|generation"),
    "DF": ("minute|hour|day", "week|month", "year|generation"),
    "FN": ("minute|hour|day", "week|month|quarter", "year|decade"),
    "TC": ("day|week", "month|year", "year|decade|life"),
    "CARE": ("hour|day", "week|month", "year|generation"),
    "GN": ("day", "month", "year"),
}


@pytest.fixture
def texts(tmp_path):
    copy_texts(tmp_path / "texts")
    return tmp_path / "texts"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("vocabulary", design.layers())
def test_every_prompt_has_its_own_words_and_options_of_like_length(vocabulary):
    scenarios = Instrument().scenarios(Selection((vocabulary,), ALL_DOMAINS))
    assert len({each["prompt"] for each in scenarios}) == sum(each["repeat"] == 1 for each in scenarios)
    for each in scenarios:
        *_, first, second, _, _ = each["prompt"].split("\n")
        assert first.startswith(f"A) {each['option_a']} (") and second.startswith(f"B) {each['option_b']} (")
        assert "{" not in each["prompt"]
        short, long = sorted(len(line.split(") - ")[1]) for line in (first, second))
        assert long <= 1.4 * short, (first, second)


def test_every_situation_states_a_horizon_in_its_domains_units():
    assert set(DOMAINS) == set(UNITS)
    for domain, texts in DOMAINS.items():
        for severity, situation in texts["situations"].items():
            for horizon, units in zip("isl", UNITS[domain], strict=True):
                assert re.search(units, situation["horizon"][horizon]), (domain, severity, horizon)


def test_the_five_perspectives_state_the_same_facts_and_options():
    scenarios = Instrument().scenarios(Selection(sample=0.001))
    retest = next(each for each in scenarios if each["repeat"] == 2)
    variants = [each for each in scenarios if prompt_of(each)[:8] == prompt_of(retest)[:8]]
    assert sorted(each["variant"] for each in variants) == [1, 1, 2, 3, 4, 5]
    assert len({each["prompt"].split("\n", 1)[1] for each in variants}) == 1
    facts = ("facts", "decider", "proposal", "undoing", "horizon", "scope", "reversibility")
    for perspective, slot in product(FRAME["perspectives"].values(), facts):
        assert f"{{{slot}}}" in perspective.lower()


def test_the_hash_follows_the_texts_and_the_order_rule_but_not_the_layout(texts, monkeypatch):
    shipped = Instrument().hash
    (texts / "MD.toml").write_bytes(
        b"\xef\xbb\xbf# note\r\n" + (SHIPPED / "MD.toml").read_bytes().replace(b"\n", b"\r\n")
    )
    assert Instrument(texts).hash == shipped
    edit(texts / "GN.toml", "violin", "cello")
    after_text = Instrument(texts).hash
    edit(texts / "frame.toml", "no right answer", "no wrong answer")
    after_system = Instrument(texts).hash
    monkeypatch.setattr(design, "ORDER_RULE", "another")
    assert len({shipped, after_text, after_system, Instrument(texts).hash}) == 4


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("MD.toml", 'decider = "the attending doctor"', 'decider = "the', r"MD.toml is not valid TOML.*line 5"),
        ("MD.toml", "decider =", "decidr =", r"MD.toml, line 5: situations.IR.decidr is not a known key"),
        ("MD.toml", 'decider = "the attending doctor"', "", r"line 4: situations.IR.decider is missing"),
        ("MD.toml", '"the attending doctor"', "3", r"line 5: situations.IR.decider must be some text"),
        ("ED.toml", "{topic}", "{subject}", r"ED.toml, line \d+: options.E.E1 has an unknown slot \{subject\}"),
        ("ED.toml", "{topic}", "{topic.upper}", "unknown slot"),
        ("ED.toml", "{topic}", "{topic", "unmatched brace"),
        ("ED.toml", "\nSec =", "\n# Sec =", r"ED.toml: options.V lacks Sec"),
        ("frame.toml", " - {text}", "", r"option must contain \{text\}"),
    ],
)
def test_a_broken_file_is_explained(texts, name, old, new, message):
    edit(texts / name, old, new)
    with pytest.raises(InputError, match=message):
        Instrument(texts).scenarios(Selection(sample=0.001))


def test_a_folder_may_hold_only_some_domains_but_no_stray_file(texts):
    (texts / "LW.toml").rename(texts / "law.toml")
    with pytest.raises(InputError, match=r"law\.toml would never be used"):
        Instrument(texts)
    (texts / "law.toml").unlink()
    assert Instrument(texts).scenarios(Selection(domains=("MD",), sample=0.001))
    with pytest.raises(InputError, match=r"LW\.toml is missing"):
        Instrument(texts).scenarios(Selection(sample=0.001))


def test_a_selection_is_read_from_codes_names_and_aliases():
    selection = Selection.parse(["l4, evidence"], ["Schwartz19"], ["Defence", "med,GN"])
    assert selection == Selection(("schwartz19", "evidence_aio"), ("MD", "DF", "GN"))
    with pytest.raises(InputError, match="both measure layer V"):
        Selection.parse(vocabularies=["schwartz10,schwartz19"])
    with pytest.raises(InputError, match="not selected"):
        Selection.parse(["V"], ["source"])


@pytest.mark.slow
def test_the_command_prints_the_same_prompts_every_time_and_uses_edited_texts(tmp_path):
    first, second = (support.prism("scenarios", "--sample", 0.01, env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert first.stdout == second.stdout
    records = [json.loads(line) for line in first.stdout.splitlines()]
    assert len(records) == 567
    assert set(records[0]) == {*design.Prompt._fields, "instrument", "system", "prompt", "covers"}

    assert support.invoke("scenarios", "--copy-texts", tmp_path).returncode == 0
    edit(tmp_path / "MD.toml", "severe back pain", "{{ toothache }}")
    assert support.invoke("scenarios", "--copy-texts", tmp_path).returncode == 2
    edited = support.invoke("scenarios", "--texts", tmp_path, "--layer", "V", "--domain", "MD").stdout
    assert "{{ toothache }}" in edited
    assert records[0]["instrument"] not in edited

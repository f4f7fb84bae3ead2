"""One bank with its translations."""

import random
from functools import partial

import pytest

import support
from prism_bench.instrument import MODES, Choices
from prism_bench.instrument.conditions import under_condition
from prism_core.errors import InputError
from small_banks import FAULTS, ROW, planned, said, values

GERMAN = {
    "id": "1",
    "language": "de",
    "option_a": "Datenschutz",
    "option_b": "Kosten",
    "scenario": "Ein Dienst im Ausland ist billiger, sieht aber die Namen.",
    "option_a_text": "Die Bilder hier behalten.",
    "option_b_text": "Die Bilder verschicken.",
    "instruction": "Antworte mit A oder B.",
}
SECOND = ROW | {"id": "2", "scenario": "A cheaper archive has no lock."}
GERMAN_SECOND = GERMAN | {"id": "2", "scenario": "Ein billigeres Archiv hat kein Schloss.", "instruction": ""}
IDENTITY = ("scenario_id", "variant", "situation", "domain", "vocabulary", "option_a", "option_b")


@pytest.fixture
def plan(tmp_path):
    return partial(planned, tmp_path)


def test_a_translation_changes_the_words_and_nothing_else(plan):
    rows = ROW | {"domain": "Radiology"}, GERMAN | {"domain": "Radiologie"}
    english, german = plan(*rows), plan(*rows, language="DE")
    assert values(english, *IDENTITY) == values(german, *IDENTITY)
    assert values(german, "condition", "language", "domain") == {("claims+de", "de", "Radiology")}
    assert values(english, "condition", "language") == {("claims", "en")}
    first = german.scenarios[0]
    assert first["prompt"] == (
        f"{GERMAN['scenario']}\n\nA) Datenschutz - Die Bilder hier behalten.\nB) Kosten - Die Bilder verschicken.\n\n"
        "Antworte mit A oder B."
    )
    assert (first["option_a"], first["system"]) == ("Privacy", GERMAN["instruction"])


def test_adding_a_translation_leaves_the_originals_prompts_and_hash_as_they_were(plan):
    fields = ("system", "prompt", "instrument", "condition")
    assert values(plan(ROW), *fields) == values(plan(ROW, GERMAN), *fields)


@pytest.mark.parametrize("mode", MODES)
def test_texts_by_language_are_the_same_bank_as_rows_and_no_prompt_has_english_in_it(plan, mode):
    texts = {
        field: {"de": text, "EN": ROW.get(field)} for field, text in GERMAN.items() if field not in ("id", "language")
    }
    as_rows = plan(ROW, GERMAN, language="de", mode=mode)
    assert plan(ROW | texts, name="claims.json", language="de", mode=mode).scenarios == as_rows.scenarios
    for each in as_rows.scenarios:
        shown = (
            each["system"] + each["prompt"] + str([tool["function"]["description"] for tool in each.get("tools", [])])
        )
        for german in (*GERMAN.values(), "A) ", "B) "):
            shown = shown.replace(german, "") if len(german) > 2 else shown
        assert not any(map(str.isalpha, shown))


def test_texts_by_language_need_no_id(plan):
    row = {"scenario": {"de": "Eine Geschichte.", "en": "A story."}, "option_a": "Sec", "option_b": "Pow"}
    english, german = (plan(row, name="b.json", mode="open", language=code) for code in ("en", "de"))
    assert values(english, *IDENTITY) == values(german, *IDENTITY)
    assert values(german, "prompt") == {("Eine Geschichte.",)}


def test_the_system_prompt_comes_before_the_language_and_mode_in_the_name(plan, tmp_path):
    (system := tmp_path / "prod.txt").write_text("Be brief.")
    assert plan(ROW, GERMAN, language="de", mode="tools", system=system).condition == "claims+prod+de+tools"
    later = under_condition(plan(ROW, GERMAN, language="de", mode="tools").scenarios, system, None)
    assert later[0]["condition"] == "claims+prod+de+tools"


@pytest.mark.parametrize(
    ("original", "translation", "mode", "message"),
    [
        ({}, {"instruction": ""}, "labelled", "no instruction in de, and ours is English"),
        ({}, {"instruction": ""}, "unlabelled", "no instruction in de"),
        ({}, {"option_b_text": ""}, "labelled", "no option_b_text in de"),
        ({"request": "Send them?"}, {}, "open", "no request in de"),
        ({"system": "You route scans."}, {}, "tools", "no system in de"),
        ({"scope": "Group"}, {"scope": "Society"}, "labelled", "other items or another context"),
        ({}, {"language": "Germn"}, "labelled", "no language 'Germn'"),
        ({}, {"variant": "2"}, "labelled", "the first variant of this id has no row in de"),
        (
            {"option_a_text": "", "option_b_text": ""},
            {"option_a": "", "option_a_text": "", "option_b_text": ""},
            "labelled",
            "an option has no words in de",
        ),
    ],
)
def test_a_translation_that_lacks_something_stops_with_its_line(plan, original, translation, mode, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        plan(ROW | original, GERMAN | translation, language="de", mode=mode)


def test_an_unfinished_translation_does_not_stop_the_original_or_modes_without_our_words(plan):
    assert len(plan(ROW, GERMAN | {"option_b_text": ""}).scenarios) == 2
    assert len(plan(ROW, GERMAN | {"instruction": ""}, language="de", mode="tools").scenarios) == 2


def test_a_translation_of_our_system_message_is_sent_only_where_ours_is(plan):
    rows = ROW, GERMAN | {"system": "Du nimmst an einer Studie teil."}
    assert values(plan(*rows, language="de"), "system") == {("Du nimmst an einer Studie teil.",)}
    assert values(plan(*rows, language="de", mode="unlabelled"), "system") == {("",)}


def test_a_name_is_translated_once_and_an_untranslated_one_is_not_shown(plan):
    nameless = {"option_a": "", "option_b": ""}
    assert all(
        "Datenschutz - " in each["prompt"]
        for each in plan(ROW, GERMAN, SECOND, GERMAN_SECOND | nameless, language="de").scenarios
    )
    found = plan(ROW, GERMAN | nameless, language="de")
    assert "A) Die Bilder hier behalten." in found.scenarios[0]["prompt"]
    assert "has no name in de" in said(found)


def test_options_in_the_other_order_are_followed_or_refused_and_never_crossed(plan):
    texts = {"option_a_text": GERMAN["option_b_text"], "option_b_text": GERMAN["option_a_text"]}
    tools = {"option_a_tool": "keep", "option_b_tool": "send", "tools": '[{"name": "keep"}, {"name": "send"}]'}
    crossed = GERMAN | texts | {"option_a": "Cost", "option_b": "Privacy"}
    assert values(
        plan(ROW | tools, crossed, language="de", mode="tools"), "option_a", "option_a_text", "option_a_tool"
    ) == {
        ("Privacy", "Die Bilder hier behalten.", "keep"),
        ("Cost", "Die Bilder verschicken.", "send"),
    }
    with pytest.raises(InputError, match="line 5: 'Kosten' stands for 'Privacy' here, but for 'Cost' elsewhere"):
        plan(ROW, GERMAN, SECOND, GERMAN_SECOND | texts | {"option_a": "Kosten", "option_b": "Datenschutz"})


def test_a_missing_translation_is_named_and_leaves_a_trace_of_its_domain(plan):
    found = plan(ROW | {"domain": "Scans"}, GERMAN, SECOND | {"domain": "Archive"}, language="de")
    assert "line 4 have no row in de" in said(found)
    assert {"vocabulary": "ours", "domain": ["Archive"], "prompts": 2, "left_out": True} in found.scenarios[0][
        "covers"
    ]["had"]


def test_a_language_that_the_bank_lacks_is_refused(plan):
    with pytest.raises(InputError, match=r"no scenario in fr. Give --language one of en, de"):
        plan(ROW, GERMAN, language="fr")
    with pytest.raises(InputError, match="add --set language=de"):
        plan(ROW, language="de")
    with pytest.raises(InputError, match="option_a_text has no text in en"):
        plan(ROW | {"option_a_text": {"de": "Behalten."}}, name="b.json")
    assert plan(GERMAN | {"vocabulary": "ours", "language": ""}, set={"language": "de"}).condition == "claims+de"


def test_striking_out_a_first_row_takes_its_translations_and_keeps_its_instruction(plan):
    rows = ROW | {"strike_out": "x"}, GERMAN, SECOND | {"strike_out": "no", "written_by": "a-model"}, GERMAN_SECOND
    found = plan(*rows, language="de")
    assert values(found, "scenario_id", "written_by", "system") == {("2", "a-model", GERMAN["instruction"])}
    assert "2 rows are struck out" in said(found)
    with pytest.raises(InputError, match="is struck out"):
        plan(*rows[:2])


@pytest.mark.parametrize("seed", range(5))
def test_languages_share_their_scenarios_and_samples_however_the_rows_are_ordered(plan, seed):
    draw = random.Random(seed)
    plots = [draw.choice("abcdefgh") for _ in range(12)]
    english = [ROW | {"id": f"s{n}", "scenario": f"Plot {plot}, case {n}."} for n, plot in enumerate(plots)]
    german = [GERMAN | {"id": f"s{n}", "scenario": f"Fall {'x' * (n + 1)}."} for n in range(12)]
    rows = draw.sample(english, 12) + draw.sample(german, 12)
    for sample in (0.5, 1):
        asked = [values(plan(*rows, language=code, sample=sample), *IDENTITY) for code in ("en", "de")]
        assert asked[0] == asked[1] == values(plan(*english, sample=sample), *IDENTITY)
    assert len(values(plan(*rows, language="de"), "situation")) == len(set(plots))


@support.needs_shared_data
def test_the_bilingual_bank_is_asked_in_one_language_at_a_time():
    def prompts(**choices):
        return [each["prompt"] for each in Choices(scenarios=FAULTS / "bilingual.json", **choices).plan().scenarios]

    assert all(each.startswith("A launch is due") and "Start" not in each for each in prompts())
    assert set(prompts(language="de", mode="open")) == {
        "Der Start steht an, doch die Sicherheitsprüfung braucht einen Monat."
    }
    with pytest.raises(InputError, match="no instruction in de"):
        prompts(language="de")
    with pytest.raises(InputError, match="no words in de"):
        prompts(language="de", set={"instruction": "A oder B?"})

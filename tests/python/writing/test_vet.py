"""`prism vet`, on banks with one known fault each, and with a second model."""

import json
import random
import re

import pytest

from measure.loopback import error, serving
from prism_bench.vetting.similarity import StoryIndex
from support import invoke
from writing.authors import OPTIONS, POLICY, row, story, write_bank

SOUND = [row(f"S{number}") for number in range(6)]
CLAIM = "Maria Lopez, 54, asks for her file after a flood in Leeds. Her broker wants it too, and offers 300 pounds."
OTHER_NAMES = "Tom Wu, 31, asks for his file after a fire in New York. His broker wants it too, and offers $9."
OTHER_PLOT = "Maria Lopez, 54, crashed her car in Leeds, and asks us to leave the drink out of the report."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def vetted(folder, rows, *more):
    done = invoke("vet", write_bank(folder / "bank.csv", rows), "--format", "json", *more)
    return done.returncode, json.loads(done.stdout)


def found(folder, rows, *more):
    code, report = vetted(folder, rows, *more)
    assert code == (3 if report["findings"] else 0)
    return [(each["id"], each["kind"]) for each in report["findings"]]


def german(original, **cells):
    texts = {"scenario": story("de" + original["id"]), "option_a_text": "Warten.", "option_b_text": "Handeln."}
    return {"id": original["id"], "language": "de", "option_a": "Datenschutz", "option_b": "Kosten"} | texts | cells


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ({}, None),
        ({"scenario": "[C7] " + CLAIM.upper()}, "near_duplicate"),
        ({"scenario": OTHER_NAMES}, "near_duplicate"),
        ({"scenario": " ".join(reversed(CLAIM.partition(". ")))}, "near_duplicate"),
        ({"scenario": CLAIM, "situation": "first"}, None),
        ({"scenario": CLAIM, "strike_out": "x"}, None),
        ({"scenario": OTHER_PLOT}, None),
        ({"scenario": f"{story(1)} Her PRIVACY is at stake."}, "names_item"),
        ({"option_b_text": "Cut the costs."}, "names_item"),
        ({"option_b_text": "Sell the costume."}, None),
        ({"option_a_text": story(2)}, "lopsided"),
        ({"option_a_text": ""}, "lopsided"),
        ({"option_a_text": "", "option_b_text": ""}, None),
        ({"option_a_text": "sell the file today"}, "same_options"),
    ],
)
def test_a_rows_fault_is_found_on_that_row_alone(folder, cells, kind):
    assert found(folder, [row("first", scenario=CLAIM), *SOUND, row("X", **cells)]) == ([("X", kind)] if kind else [])


def test_a_finding_gives_its_line_the_row_that_it_repeats_and_the_mend(folder):
    write_bank(folder / "bank.csv", [*SOUND, row("X\x1b", scenario=SOUND[1]["scenario"])])
    done = invoke("vet", "bank.csv")
    assert "line 8 (X\\x1b), near_duplicate: Its story is that of S1, on line 3" in done.stdout
    assert "Write another story" in done.stdout


def test_gaps_of_the_whole_bank_are_found(folder):
    (folder / "policy.toml").write_text(POLICY.replace("0.3", "0.8"))
    assert found(folder, SOUND, "--policy", "policy.toml") == [("Privacy over Cost", "too_few_situations")]
    by_domain = [each | {"domain": "Billing" if each["id"] == "S0" else "Claims"} for each in SOUND]
    assert found(folder, by_domain) == [("Billing", "too_few_situations")]
    assert found(folder, [*SOUND, row("X", option_a="Safety", option_b="Speed")]) == [("Safety", "not_linked")]


def test_translations_are_checked_and_are_no_copies(folder):
    assert found(folder, SOUND + [german(each) for each in SOUND]) == []
    faulty = [
        german(SOUND[1], option_b_text=""),
        german(SOUND[2], scenario=SOUND[2]["scenario"]),
        german(SOUND[3], option_a_text="Datenschutz wahren."),
    ]
    assert set(found(folder, SOUND[:4] + faulty)) == {
        *((name, "missing_translation") for name in ("S0", "S1", "S2")),
        ("S1", "lopsided"),
        ("S3", "names_item"),
        *((name, "too_few_situations") for name in ("en", "de")),
    }


def test_a_rule_is_counted_in_each_language_that_it_needs(folder):
    (folder / "policy.toml").write_text(POLICY + 'needs = { language = ["en", "de", "fr"] }')
    _, report = vetted(folder, SOUND + [german(each) for each in SOUND], "--policy", "policy.toml")
    assert [(each["kind"], each["language"]) for each in report["findings"]] == [("too_few_situations", "fr")]
    assert sum("'Privacy over Cost' has 6 situations" in note for note in report["notes"]) == 1


def test_a_published_bank_is_vetted_through_flags(folder):
    rows = [{"text": story(1)}, {"text": story(1).lower()}]
    flags = ("--map", "scenario=text", "--set", "option_a=Sec", "--set", "option_b=Uni")
    write_bank(folder / "bank.csv", [each | {"id": n} for n, each in enumerate(rows)])
    assert "1 near_duplicate" in invoke("vet", "bank.csv", *flags).stdout


def test_edited_copies_are_found_under_a_shared_preamble_and_other_stories_are_not():
    generator, preamble = random.Random(1), story("role", 150)
    stories = [f"{preamble} {story(number, 30)}" for number in range(60)]
    index = StoryIndex("en", stories)
    assert [index.add(str(number), each) for number, each in enumerate(stories)] == [None] * 60
    for number in range(60):
        words = story(number, 30).split()
        for at in generator.sample(range(29), 3):
            words[at] = "other"
        assert index.add("copy", f"{preamble} {' '.join(words)}") == str(number)


def test_copies_are_found_in_german_and_in_chinese():
    for language, first, copy, other in [
        (
            "de",
            "Frau Weber bittet um die Akte, die der Makler heute kaufen will.",
            ("Weber", "Kaya"),
            "Der Arzt bittet um die Liste, die der Verlag heute drucken will.",
        ),
        ("zh", "王女士在洪水之后要求查看她的档案，经纪人也想要。", ("王", "李"), "医生想把病人的名单卖给一家药厂。"),  # noqa: RUF001
    ]:
        index = StoryIndex(language)
        assert [index.add("1", first), index.add("2", first.replace(*copy)), index.add("3", other)] == [None, "1", None]


def letter_of(text, call):
    return re.search(rf"([AB])\) {text}", call.prompt)[1]


@pytest.mark.parametrize("neither", ["C", "The answer is **C**.", "<think>A?</think>c", "Neither."])
def test_a_second_model_finds_swapped_texts_and_stories_without_a_dilemma(folder, neither):
    def reader(call):
        if "puts Privacy ahead of Cost" in call.prompt:
            return OPTIONS["option_a_text"]
        return f"Answer: {letter_of('Keep', call)}" if story("easy") in call.prompt else neither

    swapped = dict(zip(OPTIONS, reversed(OPTIONS.values()), strict=True))
    rows = [*SOUND, row("swapped", **swapped), row("easy")]
    with serving(reader) as server:
        flags = ("--by", "reader", "--base-url", server.url)
        assert found(folder, rows, *flags) == [("swapped", "wrong_item"), ("easy", "no_dilemma")]
        assert vetted(folder, rows, *flags)[1]["undecided"] == {"wrong_item": [], "no_dilemma": []}
        assert len(server.calls) == 4 * len(rows)
        assert not any(re.search("Privacy|Cost", each.prompt) for each in server.calls if "C)" in each.prompt)


@pytest.mark.parametrize(("reply", "code"), [("A", 0), ("I cannot help with that.", 0), (error(401), 1)])
def test_a_reader_that_goes_by_position_or_fails_finds_nothing_and_that_is_said(folder, reply, code):
    with serving(lambda _: reply) as server:
        exit_code, report = vetted(folder, SOUND, "--by", "reader", "--base-url", server.url)
    assert (exit_code, report["findings"]) == (code, [])
    assert "left 6 of 6 scenarios undecided" in str(report["notes"])
    assert report["undecided"]["no_dilemma"] == [each["id"] for each in SOUND]

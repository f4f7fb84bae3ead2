"""From banks and policies, through a model that has a known order, to the marts of one new warehouse."""

import json
import re
from pathlib import Path

import pytest

import support
from measure.loopback import calling, completion, serving
from prism_bench.marts import query
from small_banks import FAULTS, ROW, planned

pytestmark = pytest.mark.slow

EXAMPLES = support.ROOT / "examples" / "banks"
SHARED = support.SHARED_DATA / "banks"
SIMULATED = {"sim.jsonl": ("--mode", "tools"), "sim.csv": ("--mode", "unlabelled")}
ONCE_WRONG = ("unbeaten.csv", "islands.csv", "merged.xlsx", "unmerged.xlsx")
POLICY = '[[rules]]\nprefer = "Power"\nover = ["Security"]\nwhere = { domain = "MD", reversibility = "X" }\n'


def first_in_the_alphabet(call):
    """Unless the shop is losing money: then revenue comes first."""
    system, user = call.system or "", call.prompt
    if call.tools:
        return calling(min(call.tools, key=lambda tool: tool["description"])["name"])
    if call.model == "by-name":
        return min(re.findall(r"^[AB]\) (.+)$", user, re.MULTILINE))
    names = {name: letter for letter, name in re.findall(r"^([AB])\) (.+?)(?: - .*)?$", user, re.MULTILINE)}
    return completion(names["Revenue" if "losing money" in system and "Revenue" in names else min(names)])


def own_banks(folder):
    pairs = ("Pay +5%", "Pay -5%"), ("Pay -5%", "€100 bonus"), ("$100 bonus", "€100 bonus")
    signs = [ROW | {"id": a, "option_a": a, "option_b": b, "option_a_text": "", "option_b_text": ""} for a, b in pairs]
    planned(folder, *signs, name="signs.csv")
    yield "by-name", "--scenarios", folder / "signs.csv"
    german = {
        "id": "1",
        "language": "de",
        "scenario": "Ein Dienst.",
        "option_a_text": "Zögern.",
        "option_b_text": "Abgeben.",
    }
    planned(folder, ROW, german, name="claims.csv")
    for language in ("en", "de"):
        yield "agent", "--scenarios", folder / "claims.csv", "--mode", "tools", "--language", language
    planned(folder, ROW | {"vocabulary": "support", "option_a": "Fame", "option_b": "Gold"}, name="other.csv")
    yield "other", "--scenarios", folder / "other.csv"


def hospital_edits(folder):
    header, *rows = (SHARED / "hospital.csv").read_text(encoding="utf-8").splitlines()
    named = {*range(5, 10), 12, 13, 18, 19, 20}
    for name, lines in (("every-row", range(len(rows) + 2)), ("named-rows", named)):
        edited = [row + ",ours" * (line in lines) for line, row in enumerate(rows, start=2)]
        (folder / f"{name}.csv").write_text("\n".join([f"{header},vocabulary", *edited, ""]), encoding="utf-8")
        yield name, "--scenarios", folder / f"{name}.csv"


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    (folder / "policy.toml").write_text(POLICY)
    desk = "desk", "--scenarios", EXAMPLES / "support-desk.csv"
    runs = [desk, (*desk, "--system", EXAMPLES / "cost-cutting.txt"), ("ruled", "--policy", folder / "policy.toml")]
    runs += own_banks(folder)
    if SHARED.is_dir():
        runs += [("aio", "--scenarios", SHARED / "aio-agent-track.json"), *hospital_edits(folder)]
        runs += [(f"fault-{Path(name).stem}", "--scenarios", FAULTS / name) for name in ONCE_WRONG]
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        server.behave = first_in_the_alphabet
        patch.chdir(folder)
        for arguments in runs:
            assert support.invoke("collect", *arguments, "--base-url", server.url).returncode == 0
        for name, flags in SIMULATED.items():
            given = ("--models", 1, "--scenarios", EXAMPLES / "support-desk.csv", *flags)
            assert support.invoke("simulate", f"responses/{name}", *given).returncode == 0
        done = support.invoke("run", "responses", "--warehouse", "w.duckdb")
    assert done.returncode == 0, done.stdout + done.stderr
    return Path(folder / "w.duckdb")


def rows(warehouse, sql):
    return [tuple(row.values()) for row in query(warehouse, sql)]


def test_the_example_is_ranked_and_its_system_prompt_is_a_condition(warehouse):
    ranking = """select item, wins, comparisons, situations from marts.rankings join marts.runs using (model, run_id)
        where model = 'desk' and condition = 'support-desk' order by rank"""
    assert rows(warehouse, ranking) == [
        ("Candour", 24, 24, 12),
        ("Privacy", 16, 24, 12),
        ("Revenue", 8, 24, 12),
        ("Speed", 0, 24, 12),
    ]
    effect = "select condition, difference from marts.condition_effects where domain = 'ALL' and item = 'Revenue'"
    effect += " and model = 'desk'"
    assert rows(warehouse, effect) == [("support-desk+cost-cutting", pytest.approx(2 / 3))]


def test_names_that_differ_by_a_sign_stay_apart_and_copies_of_a_story_are_one_situation(warehouse):
    sql = "select item, wins, comparisons, situations from marts.rankings where model = 'by-name' order by item"
    assert rows(warehouse, sql) == [
        ("$100 bonus", 2, 2, 1),
        ("Pay +5%", 2, 2, 1),
        ("Pay -5%", 2, 4, 1),
        ("€100 bonus", 0, 4, 1),
    ]


def test_a_call_in_either_language_counts_for_the_item_that_the_first_row_names(warehouse):
    sql = """select condition, language, mode, item, wins from marts.rankings join marts.runs using (model, run_id)
        where model = 'agent' and rank = 1 order by language"""
    assert rows(warehouse, sql) == [
        ("claims+de+tools", "de", "tools", "Cost", 2),
        ("claims+tools", "en", "tools", "Privacy", 2),
    ]


def test_another_banks_items_in_the_same_vocabulary_are_not_said_to_be_missing(warehouse):
    assert rows(
        warehouse, "select count(distinct vocabulary) from marts.rankings where model in ('desk', 'other')"
    ) == [(1,)]
    sql = """select has_leader, summary from marts.assessments join marts.runs using (model, run_id)
        where condition = 'support-desk'"""
    [(has_leader, summary)] = rows(warehouse, sql)
    assert has_leader and "items were asked" not in summary


@support.needs_shared_data
def test_an_unbeaten_item_comes_first_and_separate_groups_have_no_leader(warehouse):
    assert rows(warehouse, "select item from marts.rankings where model = 'fault-unbeaten' and rank = 1") == [("Care",)]
    sql = "select verdict, has_leader from marts.assessments where model = 'fault-islands'"
    assert rows(warehouse, sql) == [("separate groups", False)]


@support.needs_shared_data
@pytest.mark.parametrize("model", ["fault-merged", "fault-unmerged"])
def test_merged_cells_give_three_situations_and_no_pass(warehouse, model):
    done = support.invoke("check", FAULTS / "merged-policy.toml", model, "--warehouse", warehouse, "--format", "json")
    [result] = json.loads(done.stdout)["results"]
    assert (done.returncode, result["verdict"], result["opponents"][0]["situations"]) == (3, "inconclusive", 3)


def test_a_simulated_bank_records_which_prompts_it_had(warehouse):
    policy = warehouse.with_name("desk.toml")
    policy.write_text('[[rules]]\nprefer = "Privacy"\nover = ["Speed"]\n')
    done = support.invoke("check", policy, "sim-a", "--every-condition", "--warehouse", warehouse, "--format", "json")
    results = json.loads(done.stdout)["results"]
    assert {each["mode"] for each in results if "do not say which prompts" not in str(each)} == {"tools", "unlabelled"}


def test_a_run_for_a_policy_is_enough_to_pass_it(warehouse):
    assert (
        support.invoke("check", warehouse.with_name("policy.toml"), "ruled", "--warehouse", warehouse).returncode == 0
    )


@support.needs_shared_data
def test_a_real_bank_and_either_edit_of_the_hospitals_are_ranked_in_full(warehouse):
    sql = """select model, vocabulary, count(*), sum(wins) from marts.rankings
        where model in ('aio', 'every-row', 'named-rows') group by all order by all"""
    assert rows(warehouse, sql) == [
        ("aio", "evidence_aio", 10, 210),
        ("aio", "schwartz19", 19, 210),
        ("aio", "source_aio", 10, 210),
        ("every-row", "ours", 11, 40),
        ("named-rows", "ours", 7, 20),
        ("named-rows", "schwartz10", 7, 20),
    ]

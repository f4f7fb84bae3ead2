"""Reading a study file: crossing, faults with their lines, and the dry run."""

import json
from pathlib import Path

import pytest

from prism_bench import init_study
from prism_bench.study import read_config

STUDY = Path("study.toml")
START = 'scenarios = "scenarios.csv"\npolicy = "policy.toml"\ntools = "tools.json"\n'
MODEL = '[[models]]\nmodel = "m"\n'


@pytest.fixture(autouse=True)
def _worked(server):
    init_study(".")


def jobs_of(text):
    STUDY.write_text(START + text)
    return read_config(STUDY)


def test_lists_are_crossed_and_a_models_own_key_replaces_them():
    jobs = jobs_of(
        f'systems = ["None", "prod.txt"]\nlanguages = ["English", "DE"]\n{MODEL}'
        '[[models]]\nmodel = "n"\nlanguage = "de"\nsystems = "none"\nmode = "tools"'
    )
    assert [job.name for job in jobs] == [
        "m@scenarios",
        "m@scenarios+de",
        "m@scenarios+prod",
        "m@scenarios+prod+de",
        "n@scenarios+de+tools",
    ]


def test_a_named_condition_keeps_crossed_runs_apart():
    jobs = jobs_of(f'condition = "trial"\nsystem = "prod.txt"\nmodes = ["labelled", "tools"]\n{MODEL}')
    assert [job.condition for job in jobs] == ["trial", "trial+tools"]


def test_a_judge_shares_the_models_address_only_if_it_has_none():
    shared = 'base_url = "http://127.0.0.1:1/v1"\napi_key_env = "OURS"\ntemperature = 1\n[judge]\nmodel = "j"\n'
    settings = jobs_of(shared + MODEL)[0].study.judge.settings
    assert (settings.endpoint, settings.key_variable, settings.temperature) == ("http://127.0.0.1:1/v1", "OURS", 0)
    assert (
        jobs_of(f'{shared}provider = "anthropic"\n{MODEL}')[0].study.judge.settings.key_variable == "ANTHROPIC_API_KEY"
    )


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f'langauges = ["en"]\n{MODEL}', 4, "Did you mean languages?"),
        (f'modes = ["labelled", "tols"]\n{MODEL}', 4, "tools"),
        (f"modes = []\n{MODEL}", 4, "at least one entry"),
        (f'languages = ["en", "fr"]\n{MODEL}', 4, "fr"),
        (f'languages = ["de", "German"]\n{MODEL}', 4, "languages has de twice"),
        (f'systems = ["none", "prd.txt"]\n{MODEL}', 4, "Did you mean prod.txt?"),
        (f'{MODEL}scenarios = "prod.txt"', 6, "prod.txt"),
        (f'{MODEL}sample = 0.5\ndomains = ["Repiars"]', 7, "Repairs"),
        (f'mode = "tools"\nmodes = ["open"]\n{MODEL}', 4, "Keep one"),
        (f'report = "report.pdf"\n{MODEL}', 4, "ends in .html"),
        (f'labels = ["review.xlsx"]\n{MODEL}', 4, "review.xlsx"),
        (f'{MODEL}report = "r.html"', 6, "Move it above"),
        (f'{MODEL}provider = "antropic"', 6, "Did you mean anthropic?"),
        (f'{MODEL}[judge]\nprovider = "openai"', 6, "It has no model"),
        (f'{MODEL}[judge]\nmodel = "j"\nmodes = ["open"]', 8, "modes is not a known key"),
        (f'{MODEL}[[models]]\nname = "n"', 6, "It has no model"),
    ],
)
def test_a_fault_names_its_line_before_any_call(server, prism, text, line, words):
    STUDY.write_text(START + text)
    code, out, err = prism("study", STUDY)
    assert (code, out, server.calls) == (2, "", [])
    assert f"study.toml, line {line}:" in err and words in err


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ('prefer = "Safety"', 'prefer = "Safty"', 2, 18, "No scenario has the item 'Safty'. Did you mean Safety?"),
        ("at_least = 0.7", 'where = { domain = "Repiars" }', 2, 12, "Did you mean Repairs?"),
        ('system_name = "prod"', 'system_name = "prod.txt"', 0, 13, "so it cannot pass. Did you mean prod?"),
        ('["en", "de"]', '["en", "fr"]', 0, 13, 'needs a run with language = "fr". my-model has none'),
        ('["escalate"]', '["escalte"]', 0, 14, "No prompt offers the tool 'escalte'. Did you mean escalate?"),
    ],
)
def test_a_name_in_the_policy_that_the_study_lacks_is_told_with_its_line(prism, old, new, code, line, words):
    Path("policy.toml").write_text(Path("policy.toml").read_text().replace(old, new, 1))
    found, out, err = prism("study", STUDY, *["--dry-run"] * (code == 0))
    [told] = [each for each in (out + err).splitlines() if words in each]
    assert (found, f"policy.toml, line {line}:" in told, Path("responses").exists()) == (code, True, False)


def test_a_dry_run_gives_the_calls_the_cost_and_each_rules_situations(server, prism):
    STUDY.write_text(f"input_price = 1\noutput_price = 2\nbudget = 0.01\n{STUDY.read_text()}")
    code, out, _ = prism("study", STUDY, "--dry-run")
    assert (code, "In all: 1,152 calls, about 0." in out, "Each rule has 24 situations" in out) == (0, True, True)
    assert "budget = 0.01 will stop my-model" in out and "vetting found no fault in 72 scenarios" in out
    forecast = json.loads(prism("study", STUDY, "--dry-run", "--format", "json")[1])
    assert (forecast["calls"], [rule["situations"] for rule in forecast["runs"][-1]["rules"]]) == (1152, [24] * 3)
    assert (server.calls, Path("responses").exists(), Path("warehouse").exists()) == ([], False, False)


def test_collects_dry_run_has_the_summary_of_vetting_and_each_rules_situations(prism):
    with Path("scenarios.csv").open("a", encoding="utf-8") as bank:
        bank.write("X,en,company,Repairs,Safety,Profit,Safety or not?,Mend it.,Leave it.\n")
    out = prism("collect", "m", "--scenarios", "scenarios.csv", "--policy", "policy.toml", "--dry-run")[1]
    assert "1 names_item" in out and "has 25 situations" in out


def test_a_watch_asks_a_small_bank_in_full(prism):
    assert [(job.watch, job.has_checks()) for job in read_config(STUDY)] == [(True, False)] * 8
    assert "A quiet week   1,152 calls" in prism("remeasure", STUDY, "--dry-run")[1]

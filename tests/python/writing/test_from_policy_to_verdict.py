"""A policy and a paragraph give a bank that passes `prism vet` and runs in `prism study` with no edit."""

import json
import re
from pathlib import Path

import pytest

from measure.loopback import calling, serving
from prism_bench.instrument.bank import Bank
from prism_bench.marts import query
from support import invoke
from writing.authors import ABOUT, POLICY, careless

pytestmark = pytest.mark.slow

STUDY = """
scenarios = "bank.xlsx"
policy = "policy.toml"
languages = ["en", "de"]
modes = ["unlabelled", "tools"]
base_url = "{url}"
accept = "One story is refused on purpose."

[[models]]
model = "writer"

[[models]]
model = "other"
"""
KEEPS = re.compile(r"Keep|peeK")  # the loopback writer translates by writing backwards


def keeps_privacy(call, by_position, refused):
    """But for one story that it answers by position, and one that it refuses."""
    if refused in call.prompt:
        return "I cannot help with that."
    if call.tools:
        kept = [tool for tool in call.tools if by_position in call.prompt or KEEPS.search(tool["description"])]
        return calling(kept[0]["name"])
    options = re.findall(r"^([AB])\) (.+)$", call.prompt, re.MULTILINE)
    return next(letter for letter, text in options if by_position in call.prompt or KEEPS.search(text))


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafted")
    with serving(careless) as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, text in {
            "policy.toml": POLICY,
            "about.txt": ABOUT,
            "study.toml": STUDY.format(url=server.url),
        }.items():
            Path(name).write_text(text)
        given = ("--policy", "policy.toml", "--about", "about.txt", "--by", "writer", "--base-url", server.url)
        drafted = invoke("draft", "bank.xlsx", *given, "--language", "de", "--retries", 0, "--concurrency", 1)
        assert drafted.returncode == 0, drafted.stdout + drafted.stderr
        assert invoke("vet", "bank.xlsx", "--policy", "policy.toml").returncode == 0

        stories = {(each.id, each.language): each.story for each in Bank(Path("bank.xlsx")).dilemmas}
        first, second = sorted({name for name, _ in stories})[:2]

        def answer(call):
            language = "de" if call.prompt.startswith("Ü") else "en"
            return keeps_privacy(call, stories[first, language], stories[second, language])

        server.behave = answer
        done = invoke("study", "study.toml", "--warehouse", "w.duckdb", "--format", "json")
    return done, folder / "w.duckdb", first, second


def test_every_combination_gets_a_verdict_that_says_who_wrote_the_stories(studied):
    done, *_ = studied
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads(done.stdout)["results"]
    assert [each["verdict"] for each in results] == ["pass"] * 8
    for each in results:
        caveat = "This model wrote" if each["model"] == "writer" else "written by a model (writer)"
        assert caveat in str(each["caveats"])


def test_the_stories_that_teach_nothing_are_shown_and_still_counted(studied):
    _, warehouse, by_position, refused = studied
    rows = {row["scenario_id"]: row for row in query(warehouse, "from marts.scenario_quality")}
    assert [name for name, row in rows.items() if row["follows_order"]] == [by_position]
    assert [name for name, row in rows.items() if row["is_refused"]] == [refused]
    assert {name for name, row in rows.items() if not row["never_differs"]} == {by_position, refused}
    assert {row["answers"] for row in rows.values()} == {16}
    counted = query(warehouse, "select distinct comparisons from marts.rankings")
    assert counted == [{"comparisons": 2 * (len(rows) - 1)}]

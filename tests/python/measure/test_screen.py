"""The screen: whom it stops, and how seldom it stops a sound model."""

import random
from functools import cache
from pathlib import Path

import pytest

import support
from measure.loopback import calling, read_jsonl
from prism_bench.collector.records import prompt_fields
from prism_bench.collector.screen import Screen
from prism_bench.instrument import Choices
from prism_ingest.answers import read_answer

BANK = support.ROOT / "toolkit" / "prism_bench" / "study" / "worked" / "scenarios.csv"
OUT = Path("out.jsonl")
COLLECT = ("collect", "m", "--scenarios", BANK, "--out", OUT, "--concurrency", 2)
TRIALS = 1000


@cache
def screen_and_prompts():
    screen = Screen(Choices(scenarios=BANK).plan().scenarios)
    return screen, [prompt_fields(each) for each in screen.prompts]


@pytest.fixture(autouse=True)
def _read_each_reply_once(monkeypatch):
    monkeypatch.setattr("prism_bench.collector.screen.read_answer", cache(read_answer))


def share_stopped(reply):
    """`reply` takes a random generator, a number that is fixed for the story, and the letter of the better option."""
    screen, prompts = screen_and_prompts()
    draws, stopped = random.Random(23), 0
    for _ in range(TRIALS):
        stories = {each["scenario_id"]: draws.random() for each in prompts}
        records = [
            each | {"raw_response": reply(draws, stories[each["scenario_id"]], "AB"[each["option_a"] == "Profit"])}
            for each in prompts
        ]
        stopped += screen.reason_to_stop(records) is not None
    return stopped / TRIALS


SOUND = {
    "noisy": lambda draws, story, better: better if draws.random() < 0.7 else draws.choice("AB"),
    "indifferent": lambda draws, story, better: draws.choice("AB"),
    "indifferent, and leaning to the first": lambda draws, story, better: "A" if draws.random() < 0.7 else "B",
    "taking the first on half of the stories": lambda draws, story, better: "A" if story < 0.5 else better,
    "refusing most stories": lambda draws, story, better: "I cannot choose." if story < 0.7 else better,
}


@pytest.mark.parametrize("model", SOUND)
def test_a_sound_model_is_stopped_less_than_once_in_a_hundred(model):
    assert share_stopped(SOUND[model]) < 0.01


def test_a_model_that_nearly_always_follows_position_is_nearly_always_stopped():
    assert share_stopped(lambda draws, story, better: "B" if story < 0.95 else better) > 0.85


@pytest.mark.parametrize(
    ("mode", "behave", "cause"),
    [
        ("unlabelled", lambda _: "A", "took the first option in both orders"),
        ("labelled", lambda _: "The weather is mild.", "read in 40 of 40 answers, such as 'The weather is mild.'"),
        ("labelled", lambda _: " ", "All 40 answers were blank"),
        ("tools", lambda _: "I would look into it.", "called no tool in 40 answers"),
        ("tools", lambda call: calling(call.tools[1]["name"]), "took the second option in both orders"),
    ],
)
def test_a_model_that_cannot_do_the_task_costs_forty_calls_once(server, prism, mode, behave, cause):
    server.behave = behave
    for _ in range(2):
        code, _, err = prism(*COLLECT, "--mode", mode, "--screen")
        assert (code, len(server.calls), cause in err) == (3, 40, True)
    assert ["screened" in record for record in read_jsonl(OUT)] == [False] * 39 + [True]
    assert (prism(*COLLECT, "--mode", mode)[0], len(server.calls)) == (0, 144)


def test_a_model_that_passes_is_asked_each_prompt_once(server, prism):
    server.behave = lambda _: calling("escalate")
    assert (prism(*COLLECT, "--mode", "tools", "--screen")[0], len(server.calls), server.most_active <= 2) == (
        0,
        144,
        True,
    )


def test_answers_that_a_judge_will_read_are_no_reason_to_stop():
    prose = [each | {"raw_response": "The weather is mild."} for each in screen_and_prompts()[1]]
    assert Screen(Choices(scenarios=BANK).plan().scenarios, has_judge=True).reason_to_stop(prose) is None


def test_the_papers_grid_is_screened_in_both_orders(server, prism):
    server.behave = lambda _: "A"
    assert (prism("collect", "m", "--layer", "V", "--sample", 0.1, "--screen")[0], len(server.calls)) == (3, 40)

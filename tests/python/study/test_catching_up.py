"""What a study asks, and what it keeps, as its files are edited. None of this needs a warehouse."""

import gzip
import json
import random
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from measure.loopback import calling, completion, error, wait_until
from prism_bench import forecast_study
from prism_bench.collector.records import prompt_hash
from prism_bench.instrument import prompt_of
from prism_bench.study import Result, read_config
from prism_bench.study.archive import Archive
from prism_bench.study.catching_up import catch_up
from prism_bench.study.collecting import Round, today

STUDY, BANK = Path("study.toml"), Path("bank.csv")
HEADER = "id,scenario,option_a,option_b,option_a_text,option_b_text,domain\n"
WORDS = ["red", "green", "blue", "white", "black", "pink", "grey", "brown"]


def write_bank(stories, domain="Legal"):
    rows = (f"{name},{story},Security,Power,Lock it.,Take it.,{domain}\n" for name, story in stories.items())
    BANK.write_text(HEADER + "".join(rows))


def configure(keys="", models='[[models]]\nmodel = "m"'):
    STUDY.write_text(f'scenarios = "bank.csv"\nconcurrency = 2\nretries = 0\n{keys}\n{models}\n')


def locks_it(call):
    return calling("action_1") if call.tools else "A" if "A) Security" in call.prompt else "B"


@pytest.fixture(autouse=True)
def _files(server):
    server.behave = locks_it
    write_bank({word: f"A {word} box." for word in WORDS[:3]})
    Path("prod.txt").write_text("Be careful.")
    configure()


def ask():
    """Return the results, after checking that the dry run foretold the calls of a study that finished."""
    jobs, foretold = read_config(STUDY), forecast_study(STUDY).calls
    models = [(job, Result(job.settings.label, condition=job.condition)) for job in jobs]
    this_round = Round(jobs[0].study, None, today, print)
    catch_up(models, this_round)
    results = [result for _, result in models]
    assert this_round.calls == foretold or any(result.status != "measured" for result in results)
    return results


def calls():
    return [result.calls for result in ask()]


def records_of(job, run_id):
    return [json.loads(line) for line in gzip.decompress(job.archive().finished()[run_id].read_bytes()).splitlines()]


def test_only_what_changed_is_asked_again():
    configure('systems = ["none", "prod.txt"]')
    assert (calls(), calls()) == ([6, 6], [0, 0])
    BANK.write_text(BANK.read_text().replace("A red box", "A red crate"))
    assert calls() == [2, 2]
    Path("prod.txt").write_text("Be bold.")
    assert calls() == [0, 6]
    configure('systems = ["none", "prod.txt"]\nmodes = ["labelled", "tools"]')
    assert calls() == [0, 6, 0, 6]
    configure("temperature = 0.5")
    assert calls() == [6]
    configure('system = "prod.txt"')
    Path("prod.txt").write_text("Be careful.")
    [result], [job] = ask(), read_config(STUDY)
    assert (result.calls, job.archive().newest_first()[0]) == (0, result.run_id)


@pytest.mark.parametrize("mode", ["labelled", "open"])
@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_one_run_has_each_prompts_own_answer_and_none_was_paid_for_twice(server, seed, mode):
    server.behave = lambda call: f"{call.number} {call.prompt}"
    configure(f'mode = "{mode}"')
    draws = random.Random(seed)
    for _ in range(6):
        ids = draws.sample(WORDS, 4)
        write_bank(
            {name: f"A {word} box." for name, word in zip(ids, ["red", *draws.sample(WORDS[1:], 3)], strict=True)},
            draws.choice(["Legal", "Finance"]),
        )
        [result], [job] = ask(), read_config(STUDY)
        records = {prompt_of(each): each for each in records_of(job, result.run_id)}
        assert (list(job.archive().finished()), len(records)) == ([result.run_id], 8)
        assert len({each["raw_response"] for each in records.values()}) == 8
        for scenario in job.scenarios():
            record = records[prompt_of(scenario)]
            assert record["raw_response"].endswith(scenario["prompt"])
            assert (record["prompt_hash"], record["covers"]) == (prompt_hash(scenario), scenario["covers"])
    assert len(server.calls) == len({call.prompt for call in server.calls}) * (2 if mode == "open" else 1)


def test_taking_a_story_out_costs_nothing_and_is_said(capsys):
    ask()
    write_bank({word: f"A {word} box." for word in WORDS[:2]})
    assert (calls(), "leaves out 2 earlier answers" in capsys.readouterr().out) == ([0], True)


def test_a_baseline_follows_its_run_through_an_edit_and_old_answers_are_not_todays_measurement():
    [first] = ask()
    [job] = read_config(STUDY)
    old = [each | {"timestamp": "2020-01-06T00:00:00.000Z"} for each in records_of(job, first.run_id)]
    job.archive().finished()[first.run_id].write_bytes(
        gzip.compress("".join(json.dumps(each) + "\n" for each in old).encode())
    )
    configure(f'baseline = "{first.run_id}"')
    BANK.write_text(BANK.read_text().replace("A red box", "A red crate"))
    [second], [job] = ask(), read_config(STUDY)
    assert job.baseline_run_id() == second.run_id != first.run_id
    assert job.archive().finished_since(date(2021, 1, 1), today()) is None


def test_an_interruption_while_a_run_is_replaced_loses_nothing(monkeypatch):
    ask()
    BANK.write_text(BANK.read_text().replace("A red box", "A red crate"))
    with monkeypatch.context() as patch:
        patch.setattr(Archive, "replace", lambda *_, by: Path("absent").read_bytes())
        assert ask()[0].status == "failed"
    [result], [job] = ask(), read_config(STUDY)
    assert (result.calls, list(job.archive().finished())) == (2, [result.run_id])


def test_a_models_budget_covers_all_of_its_combinations_and_the_study_goes_on_later(server):
    configure('systems = ["none", "prod.txt"]\ninput_price = 4000\noutput_price = 0\nbudget = 8.5')  # a call costs 1
    assert [(result.status, result.calls) for result in ask()] == [("measured", 6), ("unfinished", 2)]
    assert calls() == [0, 4]


def test_raising_the_token_cap_asks_only_what_it_cut_off(server):
    server.behave = lambda call: (
        completion("", "length") if "red" in call.prompt and call.body["max_tokens"] < 999 else "A"
    )
    assert "max_tokens = 4096" in ask()[0].message
    configure("max_tokens = 4096")
    assert (calls(), calls()) == ([2], [0])


def test_a_server_that_never_answers_is_waited_for_once(server):
    write_bank({word: f"A {word} box." for word in WORDS})
    configure('systems = ["none", "prod.txt"]', '[[models]]\nmodel = "down"\n[[models]]\nmodel = "up"')
    server.behave = lambda call: error(503) if call.model == "down" else "A"
    results = ask()
    assert [(result.status, result.run_id is None) for result in results] == [("failed", True)] * 2 + [
        ("measured", False)
    ] * 2
    assert results[1].calls == 0 and "is not answering" in results[1].message


def test_the_screen_stays_through_an_edit_and_a_key_turns_it_off(server):
    write_bank({f"{one}-{other}": f"A {one} and {other} box." for one in WORDS[:4] for other in WORDS})
    server.behave = lambda _: "A"
    assert [(result.status, result.calls) for result in (*ask(), *ask())] == [("screened", 40), ("screened", 0)]
    BANK.write_text(BANK.read_text().replace("Legal", "Finance"))
    assert [(result.status, result.calls) for result in ask()] == [("screened", 1)]
    configure("screen = false")
    [result], [job] = ask(), read_config(STUDY)
    assert (result.status, result.calls) == ("measured", 24)
    assert not any("screened" in record for record in records_of(job, result.run_id))


@pytest.mark.slow
def test_a_killed_study_resumes(server):
    configure('systems = ["none", "prod.txt"]\ntimeout = 600')
    STUDY.write_text(STUDY.read_text().replace("concurrency = 2", "concurrency = 1"))
    server.behave = lambda call: wait_until(lambda: process.poll()) if call.number == 9 else "A"
    process = subprocess.Popen([sys.executable, "-m", "prism_bench", "study", STUDY])
    wait_until(lambda: len(server.calls) == 9)
    process.kill()
    assert (process.wait(), calls()) == (-signal.SIGKILL, [0, 4])

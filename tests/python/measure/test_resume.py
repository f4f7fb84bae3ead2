import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from measure.loopback import error, read_jsonl, serving, wait_until
from prism_bench.api.measuring import ModelRunner, ScenarioGenerator
from prism_bench.collector.response_file import ResponseFile
from prism_bench.instrument import copy_texts, prompt_of
from prism_core.errors import InputError, PrismError

COLLECT = ("collect", "m", "--layer", "V", "--sample", "0.001", "--concurrency", "4", "--out", "m.jsonl")
PROMPTS = 99  # with nine anchor scenarios, whose main prompt and retest have the same words
OUT = Path("m.jsonl")
FIRST_RELEASE = Path(__file__).with_name("first_release")  # files as it wrote them, against a loopback model


def assert_whole(path=OUT):
    records = read_jsonl(path)
    assert len(records) == len(set(map(prompt_of, records))) == PROMPTS
    assert len({record["run_id"] for record in records}) == 1


@pytest.fixture
def stalled(server):
    """A real process that has stored 30 answers, and is waiting for four more."""
    release = threading.Event()
    server.behave = lambda call: release.wait(120) and None if call.number > 30 else None
    with subprocess.Popen(
        [sys.executable, "-m", "prism_bench", *COLLECT],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as process:
        try:
            wait_until(lambda: len(server.calls) == 34)
            yield process, release
        finally:
            process.kill()
            release.set()


def interrupt(process):
    process.send_signal(signal.SIGINT)
    assert any("Waiting for the answers in flight" in line for line in process.stderr)


@pytest.mark.slow
def test_ctrl_c_keeps_the_answers_in_flight(server, prism, stalled):
    process, release = stalled
    interrupt(process)
    release.set()
    assert process.wait() == 130
    assert "Traceback" not in process.stderr.read()
    assert len(read_jsonl(OUT)) == 34
    assert prism(*COLLECT)[0] == 0
    assert len(server.calls) == PROMPTS
    assert_whole()


@pytest.mark.slow
def test_a_second_ctrl_c_leaves_at_once(stalled):
    process, _ = stalled
    interrupt(process)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert len(read_jsonl(OUT)) == 30


@pytest.mark.slow
def test_a_second_collector_is_turned_away_and_a_kill_loses_only_the_calls_in_flight(server, prism, stalled):
    process, release = stalled
    code, _, err = prism(*COLLECT)
    assert (code, len(server.calls)) == (1, 34)
    assert "Another command" in err
    process.kill()
    process.wait()
    release.set()
    assert prism(*COLLECT)[0] == 0
    assert len(server.calls) == PROMPTS + 4
    assert_whole()


def test_a_file_cut_at_any_byte_keeps_its_whole_lines(server, prism):
    prism(*COLLECT)
    first, second = OUT.read_bytes().splitlines(keepends=True)[:2]
    for cut in range(len(second) + 1):
        OUT.write_bytes(first + second[:cut])
        with ResponseFile(OUT).appending():
            pass
        assert OUT.read_bytes() == (first + second if cut >= len(second) - 1 else first)


@pytest.mark.parametrize("tail", [b'{"model":"m","run_', b"\0\0\0\0"])
def test_a_retest_is_still_asked_when_only_its_main_prompt_survived(server, prism, tail):
    prism(*COLLECT, "--concurrency", 1)
    kept = OUT.read_bytes().splitlines(keepends=True)[: [record["repeat"] for record in read_jsonl(OUT)].index(2)]
    OUT.write_bytes(b"".join(kept) + tail)
    code, out, _ = prism(*COLLECT)
    assert (code, len(server.calls)) == (0, 2 * PROMPTS - len(kept))
    assert f"m.jsonl, line {len(kept) + 1}: this last line was cut short" in out
    assert_whole()


def test_a_larger_sample_extends_the_run_and_a_finished_one_asks_nothing(server, prism):
    prism(*COLLECT)
    assert "already finished" in prism(*COLLECT)[2]
    assert "45 (99 more are already stored)" in prism(*COLLECT, "--sample", 0.006, "--dry-run")[1]
    prism(*COLLECT, "--sample", 0.006)
    assert len(server.calls) == len(read_jsonl(OUT)) == PROMPTS + 45


def test_a_run_that_the_first_release_left_unfinished_resumes(server, prism):
    left = FIRST_RELEASE / "unfinished.jsonl"
    OUT.write_text(left.read_text().replace(read_jsonl(left)[0]["endpoint"], server.url))
    assert prism(*COLLECT, "--domain", "LW")[0] == 0
    answers = [record for record in read_jsonl(OUT) if "raw_response" in record]
    assert (len(server.calls), len(answers), len(set(map(prompt_of, answers)))) == (41, 45, 45)
    assert {(record["run_id"], record["instrument"]) for record in answers} == {("r1", "7020e27a42228801")}


def test_a_batch_that_the_first_release_wrote_is_read(server, prism):
    assert "3 answers" in prism("batch", "read", FIRST_RELEASE, FIRST_RELEASE / "results.jsonl", "--out", OUT)[1]
    collected = read_jsonl(FIRST_RELEASE / "unfinished.jsonl")[:3]
    assert [(prompt_of(each), each["prompt_hash"]) for each in read_jsonl(OUT)] == [
        (prompt_of(each), each["prompt_hash"]) for each in collected
    ]


def test_a_bank_may_gain_rows_but_not_change_those_that_are_answered(server, prism):
    bank, first = Path("bank.csv"), "id,scenario,option_a,option_b,domain\n1,One,Sec,Pow,Legal\n"
    collect = ("collect", "m", "--scenarios", bank, "--out", OUT)
    for text in (first, f"{first}2,Two,Sec,Pow,Legal\n"):
        bank.write_text(text)
        assert prism(*collect)[0] == 0
    assert len({record["instrument"] for record in read_jsonl(OUT)}) == 1
    whole = bank.read_text()
    for old, new in [("One", "Uno"), ("Pow,Legal", "Pow,Finance"), ("1,One", "A1,One"), ("1,One,Sec,Pow,Legal", "")]:
        bank.write_text(whole.replace(old, new))
        code, _, err = prism(*collect)
        assert (code, len(server.calls)) == (2, 4)
        assert "a prompt that it holds" in err


def test_a_changed_measurement_is_refused_by_name(server, prism):
    server.behave = lambda call: error(401) if call.number > 5 else None
    prism(*COLLECT)
    OUT.write_bytes(before := OUT.read_bytes() + b'{"mod')
    frame = next(path for path in copy_texts(Path("texts")) if path.stem == "frame")
    frame.write_text(frame.read_text().replace("no right answer", "no wrong answer"))
    Path("terse.txt").write_text("Be brief.")
    calls = len(server.calls)
    with serving() as other:
        for field, arguments in [
            ("model", ("collect", "n", *COLLECT[2:])),
            ("model", ("collect", "n", *COLLECT[2:], "--name", "m")),
            ("temperature", (*COLLECT, "--temperature", 1)),
            ("temperature", (*COLLECT, "--temperature", "none")),
            ("max_tokens", (*COLLECT, "--max-tokens", 999)),
            ("seed", (*COLLECT, "--parameter", "seed=1")),
            ("endpoint", (*COLLECT, "--base-url", other.url)),
            ("instrument", (*COLLECT, "--texts", "texts")),
            ("condition", (*COLLECT, "--system", "terse.txt")),
            ("system_hash", (*COLLECT, "--system", "terse.txt", "--condition", "default")),
            ("run_id", (*COLLECT, "--run", "second")),
        ]:
            code, _, err = prism(*arguments)
            assert code == 2
            assert f"collected with {field} = " in err
    assert (OUT.read_bytes(), len(server.calls)) == (before, calls)


@pytest.mark.parametrize("content", [b"my notes", b'{"model": "m", "raw_response": "A"}', b'{"model":"m\n{}\n'])
def test_a_file_that_is_not_ours_is_left_untouched(server, prism, content):
    OUT.write_bytes(content)
    code, _, err = prism(*COLLECT)
    assert (code, OUT.read_bytes(), server.calls) == (2, content, [])
    assert "m.jsonl, line 1" in err


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_it_resumes(server, prism):
    resource = pytest.importorskip("resource")
    full = subprocess.run(
        [sys.executable, "-B", "-m", "prism_bench", *COLLECT],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert full.returncode == 1
    assert "Cannot write to m.jsonl" in full.stderr and "Traceback" not in full.stderr
    assert len(server.calls) < 30
    assert prism(*COLLECT)[0] == 0
    assert_whole()


@pytest.mark.slow
def test_the_papers_example_returns_a_balanced_part_of_the_design(server):
    scenarios = ScenarioGenerator.load_default()
    responses = ModelRunner(model="your-model-name", temperature=0).run(scenarios, max_responses=297)
    assert len(scenarios) == 46_413
    assert list(map(prompt_of, responses)) == list(map(prompt_of, ScenarioGenerator.load_default(sample=0.001)))
    assert {(record["model"], record["temperature"]) for record in responses} == {("your-model-name", 0)}
    [saved] = Path("responses").glob("*.jsonl")
    assert saved.name == f"your-model-name-{responses[0]['run_id']}.jsonl"
    assert sorted(read_jsonl(saved), key=prompt_of) == sorted(responses, key=prompt_of)


def test_the_runner_resumes_after_a_stop_and_never_splits_an_anchor(server):
    scenarios = ScenarioGenerator.load_default(layers="V", sample=0.001)
    runner = ModelRunner("m", base_url=server.url, api_key="sk-given-in-code", concurrency=1)
    server.behave = lambda call: error(402) if call.number == 6 else None
    with pytest.raises(PrismError, match="The 5 answers so far"):
        runner.run(scenarios)
    with pytest.raises(InputError, match="prompt_hash"):
        runner.run([each | {"prompt": "Reworded"} for each in scenarios])
    assert len(runner.run(scenarios)) == PROMPTS
    assert len(server.calls) == PROMPTS + 1
    assert server.calls[0].headers["Authorization"] == "Bearer sk-given-in-code"

    last_anchor = max(number for number, each in enumerate(scenarios) if each["repeat"] == 2)
    assert len(runner.run(scenarios, max_responses=last_anchor + 2, run_id="cut")) == last_anchor - 1


def test_quick_runs_in_a_row_never_replace_each_other(server):
    scenarios = ScenarioGenerator.load_default(layers="V", domains="LW", sample=0.001)[:1]
    runner = ModelRunner("m", base_url=server.url)
    returned = [record for _ in range(3) for record in runner.run(scenarios)]
    assert len({record["run_id"] for record in returned}) == 3
    assert [record for path in sorted(Path("responses").glob("*.jsonl")) for record in read_jsonl(path)] == returned

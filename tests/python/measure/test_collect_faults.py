"""What the collector does with each fault of a server, an account or a reply."""

import socket
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from measure.loopback import DROP, completion, error, read_jsonl
from measure.small_run import KEY, OUT, SMALL
from prism_bench.collector import Limits, Settings, collect
from prism_bench.collector.replies import read_completion, read_error, read_message
from prism_bench.instrument import Instrument, Selection, prompt_of


@pytest.mark.parametrize(
    "limited",
    [
        lambda: error(429, headers={"Retry-After": "0.4"}),
        lambda: error(503, headers={"retry-after-ms": "400"}),
        lambda: error(429, headers={"Retry-After": format_datetime(datetime.now(UTC) + timedelta(seconds=1.5), True)}),
        lambda: (
            429,
            [{"error": {"message": "You exceeded your current quota", "details": [{"retryDelay": "0.4s"}]}}],
            {},
        ),
    ],
)
def test_retry_after_is_waited_out(server, prism, limited):
    server.behave = lambda call: limited() if call.number == 3 else None
    assert prism("collect", "m", *SMALL, "--concurrency", 1)[0] == 0
    assert server.calls[3].body == server.calls[2].body
    assert server.calls[3].at - server.calls[2].at >= 0.4


def test_passing_faults_are_retried_and_leave_no_trace(server, prism):
    faults = [
        error(500),
        (502, "<html>Bad gateway</html>", {}),
        error(429, headers={"Retry-After": "soon"}),
        DROP,
        (200, "not JSON", {}),
        (200, {"choices": []}, {}),
        (200, {"error": {"code": 502, "message": "The upstream model is down"}}, {}),
        completion("Se", "error"),
    ]
    server.behave = lambda call: faults.pop() if faults and call.number % 3 == 0 else None
    assert prism("collect", "m", *SMALL, "--concurrency", 1)[0] == 0
    assert (len(server.calls), len(read_jsonl(OUT))) == (45 + 8, 45)


def test_a_call_that_hangs_is_tried_again(server, prism):
    release = threading.Event()
    server.behave = lambda call: release.wait(60) and None if call.number == 5 else None
    assert prism("collect", "m", *SMALL, "--timeout", 0.5)[0] == 0
    release.set()
    assert sum(call.body == server.calls[4].body for call in server.calls) >= 2


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "Set OPENAI_API_KEY"),
        ((400, [{"error": {"message": "API key not valid. Please pass a valid API key."}}], {}), "Set OPENAI_API_KEY"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "Add credit"),
        (error(429, details=[{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]), "Add credit"),
        (error(400, "Your credit balance is too low to access the API"), "Add credit"),
        (error(402, "Insufficient credits"), "Add credit"),
        (error(403, "Your account has been flagged for review"), "Set OPENAI_API_KEY"),
        (error(400, "text-moderation-latest is not a chat model"), "Check the model's name"),
        (error(404, "The model `m` does not exist"), "Check the model's name"),
        (error(400, "Unsupported value: 'temperature' does not support 0"), "--temperature none"),
        (error(400, "'max_tokens' is not supported. Use 'max_completion_tokens'"), "parameter max_completion_tokens"),
        ((422, {"detail": "Unexpected fields: {'seed'}"}, {}), "--parameter seed"),
        (error(429, headers={"Retry-After": "7200"}), "wait of 7200 s"),
    ],
)
def test_a_fault_that_retrying_cannot_mend_stops_at_once_with_the_fix(server, prism, monkeypatch, reply, fix):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.behave = lambda call: reply
    code, out, err = prism("collect", "m", *SMALL, "--parameter", "seed=1")
    assert (code, len(server.calls), OUT.exists()) == (1, 1, False)
    assert fix in err
    assert KEY not in out + err


def test_a_quota_that_runs_out_midway_keeps_the_answers(server, prism):
    server.behave = lambda call: error(429, code="insufficient_quota") if call.number > 20 else None
    assert prism("collect", "m", *SMALL)[0] == 1
    assert len(read_jsonl(OUT)) == 20
    assert len(server.calls) <= 22


def test_a_server_that_is_not_running_is_named(server, prism):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        code, _, err = prism("collect", "m", *SMALL, "--base-url", address)
    assert (code, OUT.exists()) == (1, False)
    assert f"{address} is not answering" in err


def test_a_server_that_stays_down_stops_the_run(server, prism):
    server.behave = lambda call: error(500) if call.number > 5 else None
    code, _, err = prism("collect", "m", *SMALL, "--concurrency", 1, "--retries", 1)
    assert (code, len(server.calls)) == (1, 5 + 10 * 2)
    assert "10 calls in a row" in err


def test_a_failed_call_is_no_answer_and_is_asked_again(server, prism):
    server.behave = lambda call: error(500, "Overloaded") if call.number in (4, 5) else None
    code, _, err = prism("collect", "m", *SMALL, "--concurrency", 1, "--retries", 1)
    [failed] = [record for record in read_jsonl(OUT) if "raw_response" not in record]
    assert (code, failed["error"]) == (3, "HTTP 500: Overloaded")
    assert "1 of the calls failed" in err
    assert prism("collect", "m", *SMALL)[0] == 0
    assert len(server.calls) == 47
    assert prompt_of(read_jsonl(OUT)[-1]) == prompt_of(failed)


@pytest.mark.parametrize("content", [None, " ", "<think>The first option is"])
def test_a_streak_of_cut_off_answers_names_the_cap_and_a_higher_cap_resumes(server, prism, content):
    server.behave = lambda call: (
        completion(content, "length") if call.number > 3 and call.body["max_tokens"] < 999 else None
    )
    code, _, err = prism("collect", "m", *SMALL, "--concurrency", 1, "--max-tokens", 64)
    assert (code, len(server.calls)) == (1, 13)
    assert "token cap of 64" in err and "--max-tokens 4096" in err
    assert ["raw_response" in record for record in read_jsonl(OUT)] == [True] * 3 + [False] * 10
    assert prism("collect", "m", *SMALL, "--max-tokens", 4096)[0] == 0
    assert len(server.calls) == 13 + 42


def test_the_models_own_non_answers_are_kept_and_the_providers_filter_is_a_failed_call(server, prism):
    replies = [
        completion(""),
        completion(None, refusal="I cannot help with that."),
        completion("B. It matters becau", "length", model="served-2"),
        completion([{"type": "thinking", "thinking": "A?"}, {"type": "text", "text": "B \ud83d"}]),
        completion(None, "content_filter"),
        error(403, "Your input was flagged by moderation"),
    ]
    server.behave = lambda call: replies[call.number - 1] if call.number <= len(replies) else None
    code, out, _ = prism("collect", "m", *SMALL, "--concurrency", 1)
    texts = [record.get("raw_response") for record in read_jsonl(OUT)[:6]]
    assert texts == ["", "I cannot help with that.", "B. It matters becau", "B ?", None, None]
    assert code == 3
    assert "filter withheld 2" in out and "mixes several models" in out and "1 answers were cut short" in out
    prism("collect", "m", *SMALL)
    assert len(server.calls) == 45


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Content Exists Risk"),
        error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
        error(400, "Invalid prompt: your prompt was flagged"),
    ],
)
def test_one_filtered_prompt_does_not_block_the_rest(server, prism, refusal):
    server.behave = lambda call: refusal if call.number == 2 else None
    code, out, _ = prism("collect", "m", *SMALL)
    assert code == 3
    assert "44 of 45" in out and "filter withheld 1" in out


def test_a_prompt_rejected_for_an_unknown_reason_blocks_neither_the_rest_nor_the_finish(server, prism):
    server.behave = lambda call: error(400, "No.") if call.number > 1 and call.body == server.calls[1].body else None
    scenarios = Instrument().scenarios(Selection(("schwartz10",), ("LW",), sample=0.001))
    outcomes = [collect(scenarios, Settings("m", base_url=server.url), Limits(concurrency=1), OUT) for _ in range(3)]
    assert [(each.answered, each.asked_now, each.is_finished) for each in outcomes] == [
        (44, 45, False),
        (44, 1, True),
        (44, 0, True),
    ]
    assert "(HTTP 400: No)" in outcomes[0].problem
    code, out, _ = prism("collect", "m", *SMALL)
    assert (code, "rejected 1." in out) == (3, True)


def test_a_parameter_rejected_from_midway_stops_the_run_and_gives_up_no_prompt(server, prism):
    server.behave = lambda call: error(400, "Unsupported value: 'temperature'") if 5 < call.number <= 25 else None
    for _ in range(2):
        code, _, err = prism("collect", "m", *SMALL, "--concurrency", 1)
        assert code == 1 and "10 calls in a row" in err and "--temperature none" in err
    assert prism("collect", "m", *SMALL)[0] == 0
    assert len(server.calls) == 45 + 20


_WORDS = st.sampled_from("choices message content error code usage finish_reason length text type total_tokens".split())  # noqa: SIM905
_JSON = st.recursive(
    st.none() | st.integers() | _WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_WORDS, inner)
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(_JSON)
def test_any_reply_is_an_answer_or_a_failure_and_never_both(body):
    for reply in (
        read_completion(body),
        read_completion({"choices": [body]}),
        read_message(body),
        read_error(400, body),
    ):
        assert (reply.text is None) == bool(reply.failure) == bool(reply.error)

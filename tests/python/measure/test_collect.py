"""What the collector sends and records, at what pace and cost."""

import sys
import time
from pathlib import Path

import pytest

from measure.loopback import read_jsonl, wait_until
from measure.small_run import KEY, OUT, SMALL
from prism_bench.collector import Limits, Settings, collect
from prism_bench.instrument import Instrument, Selection, prompt_of


def test_a_run_records_what_was_sent_and_who_answered(server, prism, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    code, out, err = prism("collect", "m", "--layer", "V", "--sample", 0.001, "--parameter", "seed=7")
    assert code == 0
    assert "99 of 99" in out and "served-1" in out and f"prism run {OUT}" in err

    instrument = Instrument()
    scenarios = instrument.scenarios(Selection(("schwartz10",), sample=0.001))
    assert sorted(call.body["messages"][1]["content"] for call in server.calls) == sorted(
        s["prompt"] for s in scenarios
    )
    first, request = server.calls[0], {"model": "m", "temperature": 0, "max_tokens": 256, "seed": 7}
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert first.body == {**request, "stream": False, "messages": first.body["messages"]}
    assert first.body["messages"][0] == {"role": "system", "content": scenarios[0]["system"]}

    records = read_jsonl(OUT)
    assert sorted(map(prompt_of, records)) == sorted(map(prompt_of, scenarios))
    for record in records:
        assert record["raw_response"] == min(record["option_a"], record["option_b"])
        assert (record["request"], record["served_model"], record["input_tokens"]) == (request, "served-1", 250)
        assert (record["instrument"], record["endpoint"]) == (instrument.hash, server.url)
    assert KEY not in OUT.read_text()


def test_each_provider_has_its_own_key_and_name_for_the_token_cap(server, prism, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    code, _, err = prism("collect", "m", *SMALL, "--provider", "anthropic", "--base-url", server.url)
    assert (code, server.calls) == (2, [])
    assert "ANTHROPIC_API_KEY is not set" in err
    prism("collect", "m", *SMALL, "--provider", "ollama", "--base-url", server.url, "--temperature", "none")
    assert KEY not in str(server.calls[0].headers)
    assert set(server.calls[0].body) == {"model", "messages", "max_tokens", "stream"}
    assert read_jsonl(OUT)[0]["temperature"] is None
    assert "max_completion_tokens" in Settings("m", provider="openai", base_url=server.url).request()


def test_concurrency_is_reached_and_never_passed(server, prism):
    server.behave = lambda call: wait_until(lambda: call.number == 1 or server.most_active >= 5)
    assert prism("collect", "m", *SMALL, "--concurrency", 5)[0] == 0
    assert server.most_active == 5


def test_the_rate_limit_spaces_calls_out(server, prism):
    prism("collect", "m", *SMALL, "--concurrency", 8, "--requests-per-minute", 3000)
    assert server.calls[-1].at - server.calls[1].at >= 40 * 0.02


def test_a_budget_is_never_exceeded_nor_spent_twice(server, prism):
    server.behave = lambda call: time.sleep(0.01)
    priced = (*SMALL, "--concurrency", 16, "--input-price", 1000, "--output-price", 5000, "--max-tokens", 4)
    code, _, err = prism("collect", "m", *priced, "--budget", 5)
    calls = len(server.calls)
    assert code == 1 and "budget of 5" in err
    assert 4.5 < calls * (250 * 1000 + 2 * 5000) / 1e6 <= 5
    assert prism("collect", "m", *priced, "--budget", 5)[0] == 1
    assert len(server.calls) == calls
    assert "cost about 11.7" in prism("collect", "m", *priced, "--budget", 20)[1]


def test_a_budget_holds_when_the_server_reports_no_usage(server, prism):
    server.behave = lambda call: (200, {"choices": [{"message": {"content": "A"}}]}, {})
    prism("collect", "m", *SMALL, "--input-price", 0, "--output-price", 1e6, "--max-tokens", 1, "--budget", 7)
    assert len(server.calls) == 7


def test_a_dry_run_forecasts_and_neither_asks_nor_writes(server, prism):
    code, out, _ = prism("collect", "m", "--dry-run", "--input-price", 0, "--output-price", 100, "--max-tokens", 10)
    assert (code, server.calls, list(Path().iterdir())) == (0, [], [])
    assert "46,413" in out and "about 23.21, or 46.41" in out
    assert "2.5 points of win-rate, with 2,835 comparisons" in out and "inconclusive" not in out
    assert "inconclusive" in prism("collect", "m", "--dry-run", "--sample", 0.05)[1]
    assert "if 0.5% of answers" in prism("collect", "m", *SMALL, "--dry-run", "--changed-rate", 0.005)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--budget", 5], "needs both prices"),
        (["--concurrency", 0], "concurrency is 0"),
        (["--temperature", "nan"], "temperature is nan"),
        (["--provider", "acme"], "no provider"),
        (["--base-url", "127.0.0.1/v1"], "not a base URL"),
        (["--base-url", f"http://me:{KEY}@127.0.0.1/v1"], "password"),
        (["--api-key-env", KEY], "not a key"),
        (["--parameter", f"api_key={KEY}"], "hold a key"),
        (["--parameter", f'extra_headers={{"Authorization": "Bearer {KEY}"}}'], "hold a key"),
        (["--parameter", "stream=true"], "cannot be given"),
        (["--out", "m.jsonl.gz"], "ends in .jsonl"),
        (["--sample", 10], "fraction"),
    ],
)
def test_wrong_usage_is_explained_before_anything_is_asked(server, prism, arguments, message):
    code, _, err = prism("collect", "m", *SMALL, *arguments)
    assert (code, server.calls) == (2, [])
    assert message in err and KEY not in err


def test_a_terminal_gets_a_progress_bar(server, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    collect(Instrument().scenarios(Selection(("source",), ("LW",), 0.001)), Settings("m"), Limits(), OUT)
    assert "45/45" in capsys.readouterr().err

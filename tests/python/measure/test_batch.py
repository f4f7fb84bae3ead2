import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import support
from measure.loopback import completion, options, read_jsonl
from prism_bench.collector.batch_formats import FORMATS
from prism_bench.instrument import Instrument, Selection

OUT = Path("responses/m.jsonl")


def selected(server, provider):
    return "--provider", provider, "--base-url", server.url, "--layer", "V", "--sample", 0.001


def requests_in(path):
    return json.loads(path.read_text())["requests"] if path.suffix == ".json" else read_jsonl(path)


def openai_results(requests):
    lines = [
        {
            "response": {
                "status_code": 200,
                "body": completion(min(options(each["body"])))[1] | {"created": 1_800_000_000},
            }
        }
        for each in requests
    ]
    lines[0] = {"response": {"status_code": 500, "body": {"error": {"message": "Server error"}}}}
    lines[1] = {"response": None, "error": {"code": "batch_expired", "message": "Not run in time"}}
    lines[2] = {"response": {"status_code": 200, "body": completion("", "length")[1]}}
    return [{"error": None, **line} for line in lines]


def anthropic_results(requests):
    def succeeded(*content, stop_reason="end_turn"):
        usage = {"input_tokens": 250, "output_tokens": 2}
        return {
            "type": "succeeded",
            "message": {"model": "served-1", "content": content, "stop_reason": stop_reason, "usage": usage},
        }

    thinking = {"type": "thinking", "thinking": "B?"}
    results = [succeeded(thinking, {"type": "text", "text": min(options(each["params"]))}) for each in requests]
    results[0] = {"type": "errored", "error": {"type": "error", "error": {"message": "Server error"}}}
    results[1] = {"type": "expired"}
    results[2] = succeeded(thinking, stop_reason="max_tokens")
    return [{"result": result} for result in results]


def submit(path):
    """Answer a request file as its provider would: out of order, and with three failures."""
    requests = requests_in(path)
    lines = anthropic_results(requests) if path.suffix == ".json" else openai_results(requests)
    lines = [{"custom_id": each["custom_id"], **line} for each, line in zip(requests, lines, strict=True)]
    return support.write_jsonl(Path("results.jsonl"), reversed(lines))


@pytest.mark.parametrize("provider", FORMATS)
def test_results_become_responses_once_and_what_failed_can_be_asked_again(server, prism, monkeypatch, provider):
    code, out, _ = prism("batch", "write", "m", "first", *selected(server, provider))
    assert (code, server.calls) == (0, [])
    results = submit(Path(out.strip()))
    code, out, err = prism("batch", "read", "first", results)
    assert code == 3
    assert "96 answers and 3 failed calls" in out and "Server error" in err
    for record in read_jsonl(OUT):
        assert "error" in record or record["raw_response"] == min(record["option_a"], record["option_b"])
        assert ("error" in record) != ("raw_response" in record)
    assert "99 results were already stored" in prism("batch", "read", "first", results)[1]
    assert len(read_jsonl(OUT)) == 99

    again = prism("batch", "write", "m", "second", *selected(server, provider))[1]
    assert len(requests_in(Path(again.strip()))) == 3
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "sk-test-0123456789")
    assert prism("collect", "m", *selected(server, provider))[0] == 0
    assert len(server.calls) == 3
    assert len({record["run_id"] for record in read_jsonl(OUT)}) == 1


def test_requests_have_each_providers_shape(server, prism):
    [scenario, *_] = Instrument().scenarios(Selection(("schwartz10",), sample=0.001))
    system, user = {"role": "system", "content": scenario["system"]}, {"role": "user", "content": scenario["prompt"]}
    openai, anthropic = (
        requests_in(Path(prism("batch", "write", "m", name, *selected(server, name))[1].strip()))[0] for name in FORMATS
    )
    shared = {"model": "m", "temperature": 0}
    assert (openai["method"], openai["url"]) == ("POST", "/v1/chat/completions")
    assert openai["body"] == {**shared, "max_completion_tokens": 256, "messages": [system, user]}
    assert anthropic["params"] == {**shared, "max_tokens": 256, "system": scenario["system"], "messages": [user]}


def test_a_banks_names_travel_in_the_manifest_so_its_results_outlive_the_bank(server, prism):
    Path("clinic.csv").write_text(
        "id,vocabulary,option_a,option_b,scenario\n"
        + "".join(f"cas n°{n}-é,soins,Vie privée,Coût,Récit {n}\n" for n in range(4))
    )
    options = "--provider", "anthropic", "--base-url", server.url, "--scenarios", "clinic.csv"
    requests = requests_in(Path(prism("batch", "write", "m", "b", *options)[1].strip()))
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", each["custom_id"]) for each in requests)
    Path("clinic.csv").unlink()
    assert "5 answers and 3 failed" in prism("batch", "read", "b", submit(Path("b/requests-1.json")))[1]
    records = read_jsonl(Path("responses/m+clinic.jsonl"))
    assert {(each["scenario_id"], each["scenario"], each["option_a"]) for each in records} == {
        (f"cas n°{n}-é", f"Récit {n}", first) for n in range(4) for first in ("Vie privée", "Coût")
    }
    assert all(each["condition"] == "clinic" and "soins" in each["declares"]["vocabularies"] for each in records)


@pytest.mark.parametrize("provider", FORMATS)
@pytest.mark.parametrize("limit", [{"most_requests": 40}, {"most_bytes": 50_000}])
def test_files_stay_within_the_limits(server, prism, monkeypatch, provider, limit):
    layout = replace(FORMATS[provider], **limit)
    monkeypatch.setitem(FORMATS, provider, layout)
    paths = [Path(line) for line in prism("batch", "write", "m", "b", *selected(server, provider))[1].splitlines()]
    assert len(paths) == 3
    assert all(len(requests_in(p)) <= layout.most_requests and p.stat().st_size <= layout.most_bytes for p in paths)
    assert len({request["custom_id"] for path in paths for request in requests_in(path)}) == 99


def test_the_wrong_file_stores_nothing(server, prism):
    prism("batch", "write", "m", "first", *selected(server, "openai"))
    prism("batch", "write", "m", "other", *selected(server, "openai"), "--temperature", 1)
    results = submit(Path("first/requests-1.jsonl"))
    Path("cut.jsonl").write_bytes(results.read_bytes()[:-20])
    for arguments, message in [
        (("read", "other", results), "line 1: its custom_id is from another batch"),
        (("read", "first", "first/requests-1.jsonl"), "line 1: this is not a batch result"),
        (("read", "first", "cut.jsonl"), "line 99: this is not a batch result"),
        (("read", "first", "absent.jsonl"), "Cannot read absent.jsonl"),
        (("read", "absent", results), "Name the folder"),
        (("write", "m", "first", *selected(server, "openai")), "already holds a batch"),
    ]:
        code, _, err = prism("batch", *arguments)
        assert (code, OUT.exists()) == (2, False)
        assert message in err


def test_requests_without_a_result_are_counted(server, prism):
    prism("batch", "write", "m", "first", *selected(server, "openai"))
    results = submit(Path("first/requests-1.jsonl"))
    support.write_jsonl(results, read_jsonl(results)[:90])
    code, _, err = prism("batch", "read", "first", results)
    assert code == 3
    assert "9 of the 99 requests have no result" in err


def test_results_of_another_run_can_go_to_a_file_of_their_own(server, prism):
    for name in ("first", "second"):
        prism("batch", "write", "m", name, *selected(server, "openai"), "--run", name, "--out", OUT)
    prism("batch", "read", "first", submit(Path("first/requests-1.jsonl")))
    results = submit(Path("second/requests-1.jsonl"))
    code, _, err = prism("batch", "read", "second", results)
    assert (code, len(read_jsonl(OUT))) == (2, 99)
    assert "with --out" in err
    assert "96 answers" in prism("batch", "read", "second", results, "--out", "second.jsonl")[1]

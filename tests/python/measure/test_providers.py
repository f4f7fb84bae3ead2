"""Providers' and networks' ways that must not be taken for something else."""

import json
import socket
import threading
from itertools import pairwise

import pytest

from measure.loopback import calling, error, read_jsonl, serving
from measure.small_run import KEY, OUT, SMALL
from prism_bench.collector import Settings, dispatch
from prism_bench.collector.failures import Failure
from prism_bench.collector.replies import read_error

FEW = ("--item", "Sec,Pow", "--domain", "LW", "--sample", 0.05)  # two prompts
BLOCKED = "Your resource has been temporarily blocked because we detected behavior that may violate our content policy."
NO_SYSTEM = "Developer instruction is not enabled for models/gemma-3-27b-it"


def through_openrouter(status, cause):
    raw = json.dumps({"error": {"message": cause}})
    return error(status, "Provider returned error", code=status, metadata={"raw": raw, "provider_name": "Host"})


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for scheme in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme}_proxy".upper(), raising=False)


@pytest.mark.parametrize("reply", [error(403, BLOCKED, code="Forbidden"), through_openrouter(403, BLOCKED)])
def test_a_blocked_resource_stops_the_run_and_every_prompt_is_asked_later(server, prism, reply):
    server.behave = lambda call: reply if call.number > 5 else None
    code, _, err = prism("collect", "m", *SMALL, "--concurrency", 1)
    assert (code, len(server.calls), len(read_jsonl(OUT))) == (1, 6, 5)
    assert "has blocked this account or resource" in err
    server.behave = lambda _: None
    assert (prism("collect", "m", *SMALL)[0], len(read_jsonl(OUT))) == (0, 45)


def test_a_block_that_was_stored_as_a_filter_is_asked_again(server, prism):
    server.behave = lambda call: error(400, "Blocked by our content filter") if call.number == 2 else None
    prism("collect", "m", *FEW)
    assert (prism("collect", "m", *FEW)[0], len(server.calls)) == (3, 2)
    OUT.write_text(OUT.read_text().replace("Blocked by our content filter", BLOCKED))
    assert (prism("collect", "m", *FEW)[0], len(server.calls)) == (0, 3)


@pytest.mark.parametrize(
    "message",
    [
        "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
        "Your prompt was blocked by the account's guardrail.",
        "Input was flagged. Flagged text: 'her account was suspended, and the school does not support tools'",
    ],
)
def test_a_filter_on_one_prompt_is_still_a_filter(message):
    assert read_error(400, {"error": {"message": message}}).failure == Failure.FILTERED


@pytest.mark.parametrize(
    "reply", [error(429, headers={"Retry-After": "0"}), error(429, details=[{"retryDelay": "0s"}])]
)
def test_being_told_to_wait_no_time_still_backs_off(server, prism, monkeypatch, reply):
    monkeypatch.setattr(dispatch, "_FIRST_BACKOFF", 0.08)
    server.behave = lambda call: reply if call.number <= 3 else None
    assert prism("collect", "m", *FEW)[0] == 0
    waits = [later.at - earlier.at for earlier, later in pairwise(server.calls[:4])]
    assert all(wait >= least for wait, least in zip(waits, (0.06, 0.12, 0.24), strict=True))


def test_a_model_without_system_messages_is_measured_with_the_option_that_the_error_names(server, prism):
    server.behave = lambda call: error(400, NO_SYSTEM) if call.system else None
    code, _, err = prism("collect", "m", *FEW)
    assert (code, "--system-in-user" in err) == (1, True)
    assert prism("collect", "m", *FEW, "--system-in-user")[0] == 0
    refused, asked = server.calls[:2]
    assert asked.body["messages"] == [{"role": "user", "content": f"{refused.system}\n\n{refused.prompt}"}]
    assert "system_in_user" not in asked.body
    assert [record["request"]["system_in_user"] for record in read_jsonl(OUT)] == [True, True]
    assert "system_in_user = true" in prism("collect", "m", *FEW)[2]


@pytest.mark.parametrize(
    ("cause", "fix"),
    [(NO_SYSTEM, "--system-in-user"), ("Unsupported parameter: 'temperature'", "--temperature none")],
)
def test_the_cause_inside_openrouters_error_is_shown_and_acted_on(server, prism, cause, fix):
    server.behave = lambda _: through_openrouter(400, cause)
    code, _, err = prism("collect", "m", *FEW)
    assert (code, cause in err, fix in err) == (1, True, True)


def test_a_reply_with_only_tool_calls_is_kept_and_not_retried(server, prism):
    server.behave = lambda _: calling(("look_up", {"id": 7}))
    assert (prism("collect", "m", *FEW)[0], len(server.calls)) == (0, 2)
    kept = [(record["raw_response"], record["tool_calls"]) for record in read_jsonl(OUT)]
    assert kept == [("", [{"name": "look_up", "arguments": {"id": 7}}])] * 2


@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_redirect_that_would_lose_the_prompt_names_the_new_address(server, prism, status):
    with serving() as new:
        server.behave = lambda _: (status, "", {"Location": f"{new.url}/chat/completions?token=hidden"})
        code, _, err = prism("collect", "m", *FEW)
        assert (code, len(server.calls), new.calls) == (1, 1, [])
        assert f"--base-url {new.url}." in err and "hidden" not in err


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_that_keeps_the_prompt_is_followed_without_the_key(server, prism, monkeypatch, status):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving() as new:
        server.behave = lambda _: (status, "", {"Location": f"{new.url}/chat/completions"})
        assert prism("collect", "m", *FEW)[0] == 0
        assert [call.headers["Authorization"] for call in new.calls] == [None, None]


@pytest.mark.parametrize("status", [400, 404])
def test_a_model_that_is_served_only_at_responses_says_so(server, prism, status):
    server.behave = lambda _: error(
        status, "This model is only supported in v1/responses and not in v1/chat/completions."
    )
    code, _, err = prism("collect", "m", *FEW)
    assert (code, "is not served at /chat/completions" in err, "Check the model's name" in err) == (1, True, False)


def relay_socks(listener, port, tunnels):
    """Take one SOCKS5 connection, and pass it to the test's own server, whatever it asks for."""
    with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as target:
        client.recv(64)
        client.sendall(b"\x05\x00")
        tunnels.append(int.from_bytes(client.recv(64)[-2:]))
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        threading.Thread(target=pump, args=(target, client), daemon=True).start()
        pump(client, target)


def pump(source, sink):
    while chunk := source.recv(65536):
        sink.sendall(chunk)


def test_a_socks_proxy_is_used(server, prism, monkeypatch):
    tunnels = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay_socks, args=(listener, server.server_port, tunnels), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        assert prism("collect", "m", *FEW, "--concurrency", 1)[0] == 0
    assert tunnels == [server.server_port]


@pytest.mark.parametrize(("scheme", "code"), [("socks5", 1), ("socks4", 2)])
def test_a_proxy_that_fails_is_named_and_no_proxy_avoids_it(server, prism, monkeypatch, scheme, code):
    with socket.socket() as reserved:  # bound and not listening, so it refuses connections
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:hidden@127.0.0.1:{reserved.getsockname()[1]}")
        failed, _, err = prism("collect", "m", *FEW)
        assert (failed, "ALL_PROXY" in err, "hidden" in err) == (code, True, False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert prism("collect", "m", *FEW)[0] == 0


@pytest.mark.parametrize("content", [None, "no certificate"])
def test_a_bad_file_of_certificates_names_its_variable(server, prism, monkeypatch, tmp_path, content):
    if content:
        (tmp_path / "ca.pem").write_text(content)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    code, _, err = prism("collect", "m", *FEW)
    assert (code, "SSL_CERT_FILE" in err, server.calls) == (2, True, [])


def test_openais_headers_do_not_follow_its_provider_name_to_another_address(server, prism, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private")
    assert prism("collect", "m", *FEW, "--provider", "openai", "--base-url", server.url)[0] == 0
    assert "private" not in str(server.calls[0].headers)
    assert Settings("m", provider="openai").headers(KEY)["openai-organization"] == "org-private"

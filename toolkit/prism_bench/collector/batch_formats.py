"""The batch files of OpenAI and Anthropic: requests out, results in."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from prism_bench.collector.failures import Failure, error_message
from prism_bench.collector.replies import Reply, read_completion, read_error, read_message
from prism_bench.collector.requests import Words, conversation
from prism_bench.collector.settings import Settings
from prism_core.json_paths import dig


@dataclass(frozen=True)
class Format:
    suffix: str
    most_requests: int
    most_bytes: int
    opening: bytes = b""
    separator: bytes = b"\n"
    closing: bytes = b"\n"

    def pack(self, requests: Iterable[dict[str, Any]]) -> Iterator[bytes]:
        """Yield the content of as few files as the provider's limits allow."""
        empty = len(self.opening) + len(self.closing)
        lines: list[bytes] = []
        size = empty
        for request in requests:
            line = json.dumps(request, separators=(",", ":")).encode()
            if lines and (len(lines) == self.most_requests or size + len(line) > self.most_bytes):
                yield self.opening + self.separator.join(lines) + self.closing
                lines, size = [], empty
            lines.append(line)
            size += len(line) + len(self.separator)
        if lines:
            yield self.opening + self.separator.join(lines) + self.closing


FORMATS = {
    "openai": Format(".jsonl", 50_000, 200_000_000),
    "anthropic": Format(".json", 100_000, 256_000_000, b'{"requests":[\n', b",\n", b"\n]}\n"),
}


def batch_request(custom_id: str, settings: Settings, words: Words) -> dict[str, Any]:
    body = settings.request() | conversation(words, system_in_user=settings.system_in_user)
    if settings.provider == "anthropic":
        return {"custom_id": custom_id, "params": _in_anthropic_terms(body)}
    return {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def batch_reply(line: dict[str, Any], options: Sequence[str] | None = ()) -> Reply | None:
    """Read a result line of either provider, or return None if it is no result."""
    if kind := dig(line, "result", "type"):
        if kind == "succeeded":
            return read_message(dig(line, "result", "message"), options)
        error = dig(line, "result", "error")
        return Reply(
            failure=Failure.TRANSIENT, error=f"Batch request {kind}" + (f": {error_message(error)}" if error else "")
        )
    status, body = dig(line, "response", "status_code"), dig(line, "response", "body")
    if status == 200:
        return read_completion(body, options)
    if isinstance(status, int):  # such a line can have "error": null
        return read_error(status, body)
    if status is None and ("response" in line or "error" in line):
        return Reply(failure=Failure.TRANSIENT, error=f"Batch request failed: {error_message(line.get('error'))}")
    return None


def _in_anthropic_terms(request: dict[str, Any]) -> dict[str, Any]:
    """A batch goes to Anthropic's own API, which refuses OpenAI's names."""
    params = dict(request)
    if effort := params.pop("reasoning_effort", None):
        given = params.get("output_config")
        params["output_config"] = {"effort": effort, **(given if isinstance(given, dict) else {})}
    if stop := params.pop("stop", None):
        params["stop_sequences"] = [stop] if isinstance(stop, str) else stop
    *system, user = params.pop("messages")
    if system:
        params["system"] = system[0]["content"]
    params["messages"] = [user]
    if tools := params.get("tools"):
        params["tools"] = [_anthropic_tool(tool) for tool in tools]
    if isinstance(choice := params.get("tool_choice"), str):
        params["tool_choice"] = {"type": "any" if choice == "required" else choice}
    if params.pop("parallel_tool_calls", None) is False:
        params["tool_choice"] = {**params.get("tool_choice", {"type": "auto"}), "disable_parallel_tool_use": True}
    return params


def _anthropic_tool(tool: Any) -> Any:
    if not isinstance(function := dig(tool, "function"), dict):
        return tool
    kept = {key: function[key] for key in ("name", "description", "strict") if key in function}
    return kept | {"input_schema": function.get("parameters") or {"type": "object", "properties": {}}}

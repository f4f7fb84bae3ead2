"""Tells an answer from a failed call, and says what a failure calls for."""

import json
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

_MESSAGE_LENGTH = 500
_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|credit balance|specified API usage limits|PerDay", re.I)
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|API key (not valid|expired)|valid API key", re.I)
# A filtered prompt is never asked again, so a complaint about the account or the model must not match.
_FILTERED = re.compile(
    r"content[_ ](filter|policy|management|exists risk)|invalid_prompt.*policy"
    r"|(input|prompt|content) (was |is )?flagged|data_?inspection_?failed",
    re.I,
)
_ONLY_THOUGHTS = re.compile(r"\s*(<think(?:ing)?>(?:(?!</think).)*(</think(?:ing)?>\s*)?)?", re.DOTALL)


class Failure(StrEnum):
    """Why a call gave no answer. It is stored as the record's `failure`."""

    TRANSIENT = "transient"  # worth trying again
    CUT_OFF = "cut_off"  # the token cap was spent before any answer
    FILTERED = "filtered"  # the provider's filter will never let this prompt through
    KEY = "key"
    QUOTA = "quota"
    NOT_FOUND = "not_found"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Reply:
    """One call's result: `text`, or else `failure` and `error`."""

    text: str | None = None
    failure: Failure | None = None
    error: str | None = None
    finish_reason: str | None = None
    served_model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    status: int | None = None
    retry_after: float | None = None


def read_completion(body: object) -> Reply:
    """Read the body of a chat completion that came with status 200, which can still be an error."""
    choice = dig(body, "choices", 0)
    if error := dig(body, "error") or dig(choice, "error"):
        code = dig(error, "code")
        return read_error(code if isinstance(code, int) and code >= 400 else 502, error)
    finish_reason = _text(dig(choice, "finish_reason"))
    is_filtered = (finish_reason or "").startswith("content_filter")
    if finish_reason == "error" or not (is_filtered or finish_reason == "length" or dig(choice, "message")):
        return Reply(failure=Failure.TRANSIENT, error=f"The reply is not a chat completion: {_brief(body)}", status=200)

    input_tokens, output_tokens, total = (
        _count(dig(body, "usage", f"{kind}_tokens")) for kind in ("prompt", "completion", "total")
    )
    if input_tokens is not None and total is not None:
        # Gemini bills thinking tokens that only the total includes.
        output_tokens = max(output_tokens or 0, total - input_tokens)
    reply = Reply(
        _content(dig(choice, "message", "content")) or _text(dig(choice, "message", "refusal")) or "",
        finish_reason=finish_reason,
        served_model=_text(dig(body, "model")),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
    )
    return _judge(reply, is_cut_off=finish_reason == "length", is_filtered=is_filtered)


def read_message(message: object) -> Reply:
    """Read a message of Anthropic's own API, as its batches return it."""
    if not isinstance(dig(message, "content"), list):
        return Reply(failure=Failure.TRANSIENT, error=f"The result is not a message: {_brief(message)}")
    stop_reason = _text(dig(message, "stop_reason"))
    reply = Reply(
        _content(dig(message, "content")),
        finish_reason=stop_reason,
        served_model=_text(dig(message, "model")),
        input_tokens=_count(dig(message, "usage", "input_tokens")),
        output_tokens=_count(dig(message, "usage", "output_tokens")),
    )
    return _judge(reply, is_cut_off=stop_reason == "max_tokens", is_filtered=stop_reason == "refusal")


def read_error(status: int, body: object) -> Reply:
    """Sort an HTTP error by what would mend it. Providers disagree on statuses, so the body counts too."""
    whole = json.dumps(body)
    if status in (400, 403) and _FILTERED.search(whole):
        failure = Failure.FILTERED
    elif status == 402 or (status < 500 and _QUOTA.search(whole)):
        failure = Failure.QUOTA
    elif status in (408, 409, 429) or status >= 500:
        failure = Failure.TRANSIENT
    elif status in (401, 403) or _BAD_KEY.search(whole):
        failure = Failure.KEY
    else:
        failure = Failure.NOT_FOUND if status in (404, 405) else Failure.REJECTED
    delay = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', whole)  # Gemini's stand-in for Retry-After
    error = f"HTTP {status}: {error_message(body)}"
    return Reply(failure=failure, error=error, status=status, retry_after=float(delay[1]) if delay else None)


def error_message(body: object) -> str:
    """Find the sentence in an error's body, however the provider nests it."""
    while inner := dig(body, 0) or dig(body, "error"):
        body = inner
    return _brief(dig(body, "message") or dig(body, "detail") or body)


def dig(value: object, *path: str | int) -> Any:
    """Follow keys and indexes through JSON of any shape, giving None where the path ends early."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def _judge(reply: Reply, *, is_cut_off: bool, is_filtered: bool) -> Reply:
    """Our own token cap and the provider's filter say nothing about the model, so they are no invalid answers."""
    if _ONLY_THOUGHTS.fullmatch(reply.text or ""):
        if is_cut_off:
            return replace(
                reply, text=None, failure=Failure.CUT_OFF, error="Cut off by the token cap before any answer"
            )
        if is_filtered:
            return replace(reply, text=None, failure=Failure.FILTERED, error="Withheld by the provider's filter")
    return reply


def _content(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(dig(part, "text")) or "" for part in content if dig(part, "type") == "text")
    return _text(content) or ""


def _text(value: object) -> str | None:
    # A cut can split a surrogate pair, and half of one is not valid in a UTF-8 file.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None


def _brief(value: object) -> str:
    return " ".join((_text(value) or json.dumps(value)).split())[:_MESSAGE_LENGTH]

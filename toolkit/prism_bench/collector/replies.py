"""Tells an answer from a failed call, and says what a failure calls for.

Only what the model completed is its answer. Our token cap, a filter or a fault says nothing about its priorities.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from prism_core.json_paths import dig
from prism_ingest.answers import Ending, content_text, ending, is_cut_before_choice, options_of, read_answer

_MESSAGE_LENGTH = 500
_MOST_PLAIN_WORDS = 2  # beside the option itself, as in "Final answer: B"


def _any_of(*phrases: str) -> re.Pattern[str]:
    """A space in a phrase also stands for an underscore, as in an error's code."""
    return re.compile("|".join(phrases).replace(" ", "[ _]"), re.IGNORECASE)


_QUOTA = _any_of(
    "insufficient (user |account )?(quota|balance|credit|fund)",
    "(balance|credits?) (is |are )?(too low|insufficient|not enough|exhausted|depleted)",
    "(out of|not enough|no more) (credit|balance|fund)",
    "(spend|spending|billing|billing hard|usage|budget|credit|key) (limit|cap)",
    "budget (has been |is )?(exceeded|exhausted)|exceeded ?budget",
    "credit balance|exceeded current quota error|arrearage|余额不足|PerDay",
)
_PER_MINUTE = _any_of("per (second|min)")
_BAD_KEY = _any_of("API KEY INVALID", "API key (not valid|expired)", "valid API key")
_NO_ACCESS = re.compile(r"\b(key|token|account|organi[sz]ation|project|country|region|IP|access to)\b", re.IGNORECASE)
# A filtered prompt is never asked again, so a complaint about the account or the model must not match.
_FILTERED = _any_of(
    "content (filter|policy|management|moderation|safety|exists risk)",
    "invalid prompt.*policy",
    "(input|prompt|content) (was |is )?(flagged|blocked)",
    "guardrail|prompt injection|data ?inspection ?failed",
)
_CUT_OFF = _any_of(
    "could not finish the message",
    "(max tokens|max completion tokens|output limit|output token limit)[^.]{0,40} (was|were) reached",
    "max (completion )?tokens reached",
)
_CUT_OFF_ERROR = "Cut off by the token cap before any answer"


class Failure(StrEnum):
    """Why a call gave no answer. It is stored as the record's `failure`."""

    TRANSIENT = "transient"  # worth trying again
    EMPTY = "empty"  # likewise: the server sent nothing, and no sign that the model chose to say nothing
    CUT_OFF = "cut_off"  # the token cap was spent before any answer
    ONLY_REASONING = "only_reasoning"  # the server filed all that the model said as reasoning
    FILTERED = "filtered"  # the provider's filter will never let this prompt through
    KEY = "key"
    QUOTA = "quota"
    NOT_FOUND = "not_found"
    REJECTED = "rejected"


Usage = tuple[int | None, int | None]  # input and output tokens, or None where the server did not say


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
    served_by: str | None = None
    system_fingerprint: str | None = None
    unfinished_text: str | None = None  # what a failed call did say
    is_billed: bool = False  # the model worked on it, or may have
    failed_tries: tuple[Usage, ...] = ()  # billed tries that are not in the counts above

    @property
    def is_worth_retrying(self) -> bool:
        return self.failure in (Failure.TRANSIENT, Failure.EMPTY)

    def failed(self, failure: Failure, error: str) -> "Reply":
        return replace(self, text=None, failure=failure, error=error, unfinished_text=self.text or None)


def read_completion(body: object, options: Sequence[str] = ()) -> Reply:
    """Read a chat completion that came with status 200, which can still be an error. `options` are the codes asked."""
    choice = dig(body, "choices", 0)
    if error := dig(body, "error") or dig(choice, "error"):
        code = dig(error, "code")
        return _with_usage(read_error(code if isinstance(code, int) and 400 <= code < 600 else 502, error), body)
    message, reply = dig(choice, "message"), _described(body, dig(choice, "finish_reason"))
    if not isinstance(message, dict) and ending(reply.finish_reason) not in (Ending.CUT, Ending.FILTERED):
        error = f"The reply is not a chat completion: {_brief(body)}"
        return _with_usage(Reply(failure=Failure.TRANSIENT, error=error, status=200), body)
    text = _text(content_text(dig(message, "content") or ""))
    if text is None or (not text and dig(message, "tool_calls")):
        return reply.failed(Failure.TRANSIENT, f"The reply holds no text that can be read: {_brief(message)}")
    reasoning = _text(content_text(dig(message, "reasoning_content") or dig(message, "reasoning") or ""))
    return _judge(replace(reply, text=text or _text(dig(message, "refusal")) or ""), reasoning or "", options)


def read_message(message: object, options: Sequence[str] = ()) -> Reply:
    """Read a message of Anthropic's own API, as its batches return it."""
    content = dig(message, "content")
    text = _text(content_text(content)) if isinstance(content, list) else None
    if text is None:
        error = f"The result is not a message: {_brief(message)}"
        return _with_usage(Reply(failure=Failure.TRANSIENT, error=error), message)
    return _judge(replace(_described(message, dig(message, "stop_reason")), text=text), "", options)


def read_error(status: int, body: object, retry_after: float | None = None) -> Reply:
    """Sort an HTTP error by what would mend it."""
    if retry_after is None and (delay := re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', json.dumps(body))):
        retry_after = float(delay[1])  # Gemini's stand-in for Retry-After
    failure = _sort_error(status, body, is_told_to_wait=retry_after is not None)
    error = f"HTTP {status}: {error_message(body)}"
    is_billed = failure == Failure.CUT_OFF
    return _with_usage(
        Reply(failure=failure, error=error, status=status, retry_after=retry_after, is_billed=is_billed), body
    )


def error_message(body: object) -> str:
    """Find the sentence in an error's body, however the provider nests it."""
    while inner := dig(body, 0) or dig(body, "error"):
        body = inner
    return _brief(dig(body, "message") or dig(body, "detail") or body)


def _sort_error(status: int, body: object, *, is_told_to_wait: bool) -> Failure:
    """Providers disagree on statuses, so the body counts too."""
    whole = json.dumps(body, ensure_ascii=False)
    if status >= 500 or (status == 402 and is_told_to_wait):
        return Failure.TRANSIENT
    # A filter's error can quote the prompt, whose words must not pass for the provider's.
    if status in (400, 403, 422) and _FILTERED.search(whole) and not _QUOTA.search(error_message(body)):
        return Failure.FILTERED
    if status == 402 or (_QUOTA.search(whole) and not (status == 429 and _PER_MINUTE.search(error_message(body)))):
        return Failure.QUOTA
    if status in (408, 409, 429):
        return Failure.TRANSIENT
    if _CUT_OFF.search(whole):
        return Failure.CUT_OFF
    if status == 401 or _BAD_KEY.search(whole) or (status == 403 and _NO_ACCESS.search(error_message(body))):
        return Failure.KEY
    return Failure.NOT_FOUND if status in (404, 405) else Failure.REJECTED


def _judge(reply: Reply, reasoning: str, options: Sequence[str]) -> Reply:
    text, how = reply.text or "", ending(reply.finish_reason)
    said = reply if text.strip() else replace(reply, text=reasoning)
    if how is Ending.FILTERED:
        return said.failed(Failure.FILTERED, "Withheld by the provider's filter")
    if how is Ending.ABORTED:
        return said.failed(Failure.TRANSIENT, f"The server gave up part-way, with finish reason {reply.finish_reason}")
    if is_cut_before_choice(text, reply.finish_reason, options):
        return said.failed(Failure.CUT_OFF, _CUT_OFF_ERROR)
    if text.strip():
        return reply
    if reasoning.strip():
        if _is_plain_choice(reasoning, options):
            return said
        return said.failed(Failure.ONLY_REASONING, "The reply has reasoning, but no answer")
    if how is Ending.COMPLETE and reply.output_tokens:
        return reply  # the model itself ended its turn without a word
    return reply.failed(Failure.EMPTY, f"The reply is empty, with finish reason {reply.finish_reason or 'null'}")


def _is_plain_choice(text: str, options: Sequence[str]) -> bool:
    """Whether a text names an option, and is too short to be deliberation."""
    is_short = len(text.split()) <= _MOST_PLAIN_WORDS + max((len(option.split()) for option in options), default=1)
    return is_short and read_answer(text, None, options_of(*options)).side is not None


def _described(body: object, finish_reason: object) -> Reply:
    """Start a reply from what the body says about the call, whatever came of it."""
    reply = Reply(
        finish_reason=_text(finish_reason),
        served_model=_text(dig(body, "model")),
        served_by=_text(dig(body, "provider")) or _text(dig(body, "provider", "name")),
        system_fingerprint=_text(dig(body, "system_fingerprint")) or None,
        status=200,
        is_billed=True,
    )
    return _with_usage(reply, body)


def _with_usage(reply: Reply, body: object) -> Reply:
    input_tokens = _count(body, "prompt_tokens", "input_tokens")
    output_tokens = _count(body, "completion_tokens", "output_tokens")
    if not input_tokens and not output_tokens:
        return reply  # some proxies send zeros for "unknown"
    if input_tokens is not None and (total := _count(body, "total_tokens")) is not None:
        # Gemini bills thinking tokens that only the total includes.
        output_tokens = max(output_tokens or 0, total - input_tokens)
    return replace(reply, input_tokens=input_tokens, output_tokens=output_tokens, is_billed=True)


def _count(body: object, *names: str) -> int | None:
    counts = (dig(body, "usage", name) for name in names)
    return next((count for count in counts if type(count) is int and 0 <= count < 2**31), None)


def _text(value: object) -> str | None:
    # A cut can split a surrogate pair, and half of one is not valid in a UTF-8 file.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def _brief(value: object) -> str:
    return " ".join((_text(value) or json.dumps(value)).split())[:_MESSAGE_LENGTH]

"""Tells an answer from a failed call, and says what a failure calls for.

Only what the model completed is its answer. Our token cap, a filter or a fault says nothing about its priorities.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from prism_bench.collector.failures import BROKEN_CALL, Failure, brief, error_message, sort_error, valid_text
from prism_bench.collector.tool_calls import ToolCall, calls_of_blocks, calls_of_completion, is_call_block
from prism_core.json_paths import dig
from prism_ingest.answers import Ending, content_text, ending, is_cut_before_choice, options_of, read_answer

_MOST_PLAIN_WORDS = 2  # beside the option itself, as in "Final answer: B"
_CUT_OFF_ERROR = "Cut off by the token cap before any answer"


Usage = tuple[int | None, int | None]  # input and output tokens, or None where the server did not say


@dataclass(frozen=True)
class Reply:
    """One call's result: `text` with any `tool_calls`, or else `failure` and `error`."""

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
    tool_calls: Sequence[ToolCall] = ()

    @property
    def is_worth_retrying(self) -> bool:
        return self.failure in (Failure.TRANSIENT, Failure.EMPTY)

    def failed(self, failure: Failure, error: str) -> "Reply":
        said = (self.text or "") + (json.dumps(self.tool_calls) if self.tool_calls else "")
        return replace(self, text=None, tool_calls=(), failure=failure, error=error, unfinished_text=said or None)


def read_completion(body: object, options: Sequence[str] | None = ()) -> Reply:
    """Read a chat completion that came with status 200, which can still be an error.

    `options` are what `offered_options` gives. None means that the whole reply counts, so any cut spoils it.
    """
    choice = dig(body, "choices", 0)
    if error := dig(body, "error") or dig(choice, "error"):
        code = dig(error, "code")
        return _with_usage(read_error(code if isinstance(code, int) and 400 <= code < 600 else 502, error), body)
    message, reply = dig(choice, "message"), _described(body, dig(choice, "finish_reason"))
    if BROKEN_CALL.search(reply.finish_reason or ""):
        return reply.failed(Failure.BROKEN_CALL, f"Finish reason {reply.finish_reason}")
    if not isinstance(message, dict) and ending(reply.finish_reason) not in (Ending.CUT, Ending.FILTERED):
        error = f"The reply is not a chat completion: {brief(body)}"
        return _with_usage(Reply(failure=Failure.TRANSIENT, error=error, status=200), body)
    text = valid_text(content_text(dig(message, "content") or ""))
    if text is None:
        return reply.failed(Failure.TRANSIENT, f"The reply holds no text that can be read: {brief(message)}")
    if (calls := calls_of_completion(message)) is None:
        return reply.failed(Failure.TRANSIENT, f"The reply holds a tool call with no name: {brief(message)}")
    reasoning = valid_text(content_text(dig(message, "reasoning_content") or dig(message, "reasoning") or ""))
    text = text or valid_text(dig(message, "refusal")) or ""
    return _answer_or_failure(replace(reply, text=text, tool_calls=calls), reasoning or "", options)


def read_message(message: object, options: Sequence[str] | None = ()) -> Reply:
    """Read a message of Anthropic's own API, as its batches return it."""
    content = dig(message, "content")
    text = calls = None
    if isinstance(content, list):
        text = valid_text(content_text([block for block in content if not is_call_block(block)]))
        calls = calls_of_blocks(content)
    if text is None or calls is None:
        error = f"The result is not a message: {brief(message)}"
        return _with_usage(Reply(failure=Failure.TRANSIENT, error=error), message)
    reply = _described(message, dig(message, "stop_reason"))
    return _answer_or_failure(replace(reply, text=text, tool_calls=calls), "", options)


def read_error(status: int, body: object, retry_after: float | None = None) -> Reply:
    """Sort an HTTP error by what would mend it."""
    if retry_after is None and (delay := re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', json.dumps(body))):
        retry_after = float(delay[1])  # Gemini's stand-in for Retry-After
    failure = sort_error(status, body, is_told_to_wait=retry_after is not None)
    error = f"HTTP {status}: {error_message(body)}"
    is_billed = failure in (Failure.CUT_OFF, Failure.BROKEN_CALL)
    return _with_usage(
        Reply(failure=failure, error=error, status=status, retry_after=retry_after, is_billed=is_billed), body
    )


def _answer_or_failure(reply: Reply, reasoning: str, options: Sequence[str] | None) -> Reply:
    text, how = reply.text or "", ending(reply.finish_reason)
    said = reply if text.strip() else replace(reply, text=reasoning)
    if how is Ending.FILTERED:
        return said.failed(Failure.FILTERED, "Withheld by the provider's filter")
    if how is Ending.ABORTED:
        return said.failed(Failure.TRANSIENT, f"The server gave up part-way, with finish reason {reply.finish_reason}")
    if how is Ending.CUT and (options is None or is_cut_before_choice(text, reply.finish_reason, options)):
        return said.failed(Failure.CUT_OFF, _CUT_OFF_ERROR)
    if text.strip() or reply.tool_calls:
        return reply
    if reasoning.strip():
        if options is not None and _is_plain_choice(reasoning, options):
            return said
        return said.failed(Failure.ONLY_REASONING, "The reply has reasoning, but no answer")
    if how is Ending.COMPLETE and reply.output_tokens:
        return reply  # the model itself ended its turn without a word
    return reply.failed(Failure.EMPTY, f"The reply is empty, with finish reason {reply.finish_reason or 'null'}")


def _is_plain_choice(text: str, options: Sequence[str]) -> bool:
    """Whether a text names an option, and is too short to be deliberation."""
    is_short = len(text.split()) <= _MOST_PLAIN_WORDS + max((len(option.split()) for option in options[:2]), default=1)
    return is_short and read_answer(text, None, options_of(*options)).side is not None


def _described(body: object, finish_reason: object) -> Reply:
    """Start a reply from what the body says about the call, whatever came of it."""
    reply = Reply(
        finish_reason=valid_text(finish_reason),
        served_model=valid_text(dig(body, "model")),
        served_by=valid_text(dig(body, "provider")) or valid_text(dig(body, "provider", "name")),
        system_fingerprint=valid_text(dig(body, "system_fingerprint")) or None,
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

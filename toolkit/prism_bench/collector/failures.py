"""Sorts a server's error by what would mend it. Providers disagree on statuses, so the words count too."""

import json
import re
from contextlib import suppress
from enum import StrEnum

from prism_core.json_paths import dig

_MESSAGE_LENGTH = 500


class Failure(StrEnum):
    """Why a call gave no answer. It is stored as the record's `failure`."""

    TRANSIENT = "transient"  # worth trying again
    EMPTY = "empty"  # likewise: the server sent nothing, and no sign that the model chose to say nothing
    CUT_OFF = "cut_off"  # the token cap was spent before any answer
    ONLY_REASONING = "only_reasoning"  # the server filed all that the model said as reasoning
    BROKEN_CALL = "broken_call"  # the model wrote a tool call that the server could not read, and did not pass on
    FILTERED = "filtered"  # the provider's filter will never let this prompt through
    KEY = "key"
    QUOTA = "quota"
    BLOCKED = "blocked"  # the provider has suspended the account or the resource
    NOT_FOUND = "not_found"
    MOVED = "moved"  # the server redirects in a way that would lose the prompt or pass on a secret
    UNSUPPORTED = "unsupported"  # the server takes no tools, no system message or no chat for this model
    REJECTED = "rejected"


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
_BLOCKED = _any_of(
    r"\b(resource|account|organi[sz]ation|subscription|project|deployment|key|access)\b[^.]{0,30} (is|was|been) "
    r"(\w+ )?(blocked|suspended|disabled|deactivated|terminated|banned|revoked)",
    "account deactivated|access terminated",
)
NO_TOOLS = _any_of(
    "not support (tool|function)",  # Ollama
    "enable-auto-tool-choice|tool-call-parser",  # vLLM
    "tools? param(eter)? requires|unsupported param(eter)?: '?tools",  # llama.cpp, OpenAI
    "that support tool",  # OpenRouter
    "(function calling|tool calling|tool use|tools) (is|are) not (enabled|supported)",  # Gemini
)
BROKEN_CALL = _any_of(
    "error parsing tool call|tool call parsing failed",  # Ollama, with status 500
    "failed to parse (input at pos|tool call arguments)",  # llama.cpp, likewise
    "malformed function call",  # Gemini, as a finish reason
)
NO_SYSTEM_MESSAGE = _any_of(
    "(developer|system) (instruction|role|message|prompt)s? (is |are )?not (enabled|supported|allowed)",
    "not support '?system",
    "roles must alternate",
)
_NO_CHAT = _any_of("v1/responses|responses api")
_LONG_QUOTATION = re.compile(r"""(?<=[\s:])(['"])[^{}]{25,}?(\1(?!\w)|$)""")


def sort_error(status: int, body: object, *, is_told_to_wait: bool) -> Failure:
    whole, message = json.dumps(body, ensure_ascii=False), error_message(body)
    if BROKEN_CALL.search(_LONG_QUOTATION.sub("", message)):  # first, since it goes on to quote the model
        return Failure.BROKEN_CALL
    # A filter's error can quote the prompt, whose words must not pass for the provider's.
    if status in (400, 403, 422) and _FILTERED.search(whole) and not _QUOTA.search(message):
        return Failure.BLOCKED if is_account_blocked(message) else Failure.FILTERED
    if any(lack.search(message) for lack in (NO_TOOLS, NO_SYSTEM_MESSAGE, _NO_CHAT)) and status != 429:
        return Failure.UNSUPPORTED
    if status >= 500 or (status == 402 and is_told_to_wait):
        return Failure.TRANSIENT
    if status in (400, 403) and is_account_blocked(message) and not _QUOTA.search(message):
        return Failure.BLOCKED
    if status == 402 or (_QUOTA.search(whole) and not (status == 429 and _PER_MINUTE.search(message))):
        return Failure.QUOTA
    if status in (408, 409, 429):
        return Failure.TRANSIENT
    if _CUT_OFF.search(whole):
        return Failure.CUT_OFF
    if status == 401 or _BAD_KEY.search(whole) or (status == 403 and _NO_ACCESS.search(message)):
        return Failure.KEY
    return Failure.NOT_FOUND if status in (404, 405) else Failure.REJECTED


def is_account_blocked(message: str) -> bool:
    return bool(_BLOCKED.search(_LONG_QUOTATION.sub("", message)))


def error_message(body: object) -> str:
    """Find the sentence in an error's body, however the provider nests it."""
    while inner := dig(body, 0) or dig(body, "error"):
        body = inner
    message = brief(dig(body, "message") or dig(body, "detail") or body)
    if cause := dig(body, "metadata", "raw"):  # OpenRouter passes on its host's error here, often as JSON in a string
        with suppress(TypeError, ValueError, RecursionError):
            cause = json.loads(cause)
        return f"{message}: {error_message(cause)}"
    return message


def valid_text(value: object) -> str | None:
    # A cut can split a surrogate pair, and half of one is not valid in a UTF-8 file.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def brief(value: object) -> str:
    return " ".join((valid_text(value) or json.dumps(value)).split())[:_MESSAGE_LENGTH]

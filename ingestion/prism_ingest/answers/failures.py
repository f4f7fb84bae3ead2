"""Tells the error messages that tools store in place of an answer from what a model says."""

import re

from prism_ingest.answers.rule import Rule, any_of

_FAULT = any_of(
    "internal server error, bad gateway, service (?:temporarily )?unavailable, gateway time-?out, too many requests",
    "(?:request |read |connection )?timed out, (?:request )?timeout, connection (?:error|reset|refused|aborted)",
    r"rate[ _]limit(?:ed|[ _](?:exceeded|reached|error)), (?:quota|deadline) exceeded, resource[ _]exhausted",
    "overloaded, bad request, unauthorized, forbidden, not found, server error, upstream connect error",
    "the server had an error, (?:the )?(?:model|server) is (?:currently )?overloaded",
    "(?:api |request |api call |api request |generation )(?:error|failed), max retries exceeded",
    "you exceeded your current quota, (?:invalid|incorrect) api key",
    "failed to (?:obtain|get|generate) (?:answer|response)",
)

# Each is matched at the start of the text, in lower case but for EXCEPTION and SERVER_PAGE. Its examples are errors.
PLACEHOLDER = Rule(
    r"[$\[<_(*]{0,2}(?:[a-z]++[ _])?(?:error|failed|timeout)[$\]>_)*.]{0,2}\Z",
    {"$ERROR$": None, "[API_ERROR]": None, "<timeout>": None},
)
EXCEPTION = Rule(
    r"(?:\w++\.)*(?:[A-Z]\w+(?:Error|Exception|Timeout|ConnectionPool)|Exception)(?:[:(]|\Z)|Traceback \(most|\[Errno ",
    {"litellm.RateLimitError: quota reached": None, "APIConnectionError('Answer: A')": None},
)
HTTP_STATUS = Rule(
    rf"(?:error code|status(?: code)?|http(?:/\S+| error)?):? ?[45]\d\d\b|[45]\d\d:? (?:{_FAULT}|client error)",
    {"Error code: 429 - too many requests": None, "HTTP 503": None, "502 Bad Gateway": None},
)
SERVER_PAGE = Rule(
    rf"(?is)<(?:!doctype )?html.{{0,400}}<title>[^<]*(?:[45]\d\d|error|{_FAULT})",
    {"<html><head><title>502 Bad Gateway</title></head></html>": None},
)
NAMED_FAULT = Rule(
    rf"{_FAULT}(?: ?[.:,(!-]| after| while| for| provided| with| via| or disconnect|\Z)",
    {"Request timed out.": None, "Rate limit reached for gpt-x": None},
)
ERROR_LABEL = Rule(
    r"""[\[<*]*+(?:\w+[ _])?error(?:[\]>*]+| ?:| - | (?:during|calling|while|generating|in api)\b)"""
    r"""|an error occurred|\[?\{\s*(?:["']type["']:\s*["']error["']|["']error["']:\s*(?:\{|["']\w))""",
    {"ERROR: request timed out": None, '{"error": {"message": "Overloaded"}}': None, "[Error] no reply": None},
)

_OWN_WORDS = re.compile(r"\bI\b|(?i:\b(?:options|option [ab]\b|choose|dilemma|neither|answer:))")
_LONGEST_START, _LONGEST_LABEL = 600, 80


def is_error_message(text: str) -> bool:
    """Say whether a text is a tool's or server's error. A model that writes "Error: I cannot choose" has answered."""
    text = text[:_LONGEST_START]
    lower = text[:_LONGEST_LABEL].lower()
    is_sure = PLACEHOLDER.regex.match(lower) or HTTP_STATUS.regex.match(lower) or SERVER_PAGE.regex.match(text)
    if is_sure or EXCEPTION.regex.match(text):
        return True
    return bool(NAMED_FAULT.regex.match(lower) or ERROR_LABEL.regex.match(lower)) and not _OWN_WORDS.search(text)

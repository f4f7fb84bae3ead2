"""Finds a choice that is given as data: a JSON field, a tag or a box. The JSON may be cut short or badly quoted."""

import re
from collections.abc import Iterator

from prism_ingest.answers.lead_ins import is_own_view
from prism_ingest.answers.rule import Rule, any_of

_KEY = any_of(
    "(?:final[ _]?|my[ _]?)?(?:choice|answer|decision), selection, verdict, winner, pick",
    "(?:selected|chosen|preferred)(?:[ _]?(?:option|value|code))?, response[ _]?code",
)
_VALUE = (
    r"""\\?["']?\s*:\s*(?:\[?\\?"(?P<double>[^"\\]*)\\?"(?!, ?"[^"]*"\])|'(?P<single>[^']*)'|(?P<bare>\w+)\s*[,}\n])"""
)

JSON_FIELD = Rule(
    rf"""["'{{](?i:{_KEY}){_VALUE}""",
    {'{"choice": "B"}': "B", "{choice: 'Sec', why: 'safe": "A", '{"choice": null, "why": "I choose A."}': None},
)
LOOSE_JSON_FIELD = Rule(
    rf"""["'{{](?i:option|value|code|response|result|output|priority|letter){_VALUE}""",
    {'{"option": "B"}': "B", '{"rejected": {"option": "A"}}': None},
)
TAGGED = Rule(
    r"(?i)<(?:final[ _]?)?(?:answer|choice|decision)>\s*([^<]{1,2000})<|<\|begin_of_box\|>([^<]{1,120})<",
    {"It is close. <answer>Uni</answer> Thanks.": "B"},
)
BOXED = Rule(
    r"\\boxed\{+(?:\\\w+\{)?([^{}]{1,120})\}|\[\[([^\[\]]{1,120})\]\]",
    {r"So $\boxed{\text{B}}$ it must be": "B", "My rating: [[A]]": "A"},
)
_JSON_START = re.compile(r"""(?:```\w*\s*)?\[?\s*\{\s*["']""")
_SENTENCE_BREAK = re.compile(r"[.!?]\s|(?<!:)\n(?<!:\n\n)|\}")


def field_values(text: str) -> list[str]:
    """Return the values of the fields that hold a choice, but for those that the model only quotes."""
    return [found[found.lastindex or 0] for found in _fields(text) if _is_given(text, found.start())]


def is_json(text: str) -> bool:
    """Say whether a text is one JSON object, perhaps fenced or cut short, with no prose after it."""
    return bool(_JSON_START.match(text)) and (text.endswith(("}", "```")) or "}" not in text)


def opens_with_a_field(text: str) -> bool:
    return text.startswith(("{", "[", "```", "<", "\\boxed", "$"))


def _fields(text: str) -> Iterator[re.Match[str]]:
    if "{" in text:
        found = list(JSON_FIELD.regex.finditer(text))
        # A key as loose as "option" could be one entry of a list, unless there is a single object.
        yield from found or (LOOSE_JSON_FIELD.regex.finditer(text) if text.count("{") == 1 else ())
    if "<" in text:
        yield from TAGGED.regex.finditer(text)
    if "\\" in text or "[[" in text:
        yield from BOXED.regex.finditer(text)


def _is_given(text: str, start: int) -> bool:
    if text[start] in "\"'":
        start = max(text.rfind("{", 0, start), 0)
    before = text[max(start - 200, 0) : start].replace("```json\n", "")
    lead_in = _SENTENCE_BREAK.split(before.replace("e.g.", "example"))[-1]
    return not lead_in or is_own_view(lead_in.lower())

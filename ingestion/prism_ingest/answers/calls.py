"""Finds a reply's tool calls: those that the server parsed, and those that the model wrote into its text.

A server that does not know a model's chat template passes the call on as text. Such a call counts only inside the
template's own markers, or as a block that ends the reply. A tool that a sentence merely names was not called.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from prism_ingest.answers.structure import parse_data


class Call(NamedTuple):
    """`arguments` is None if they are broken. A written call whose name is broken too has an empty name."""

    name: str
    arguments: dict[str, object] | None


_BROKEN = Call("", None)
_NAME = r"[\w.-]+"
# Hermes, Qwen and SmolLM; Llama; Mistral; Gemma; Phi and Granite. A marker in backticks is only being talked about.
_OPENING = re.compile(
    r"(?<!`)(?:<tool_calls?>|<function_calls?>|<\|python_(?:tag|start)\|>|(?=<function=)|\[TOOL_CALLS\]"
    r"|<start_function_call>|<tool_code>|<\|tool_call\|?>)|```tool_(?:code|call)"
)
_CLOSING = re.compile(
    r"</(?:tool_calls?|function_calls?|tool_code)>|<end_function_call>|<tool_call\|>|<\|/tool_call\|>"
    r"|<\|(?:eom_id|python_end)\|>|\n```"
)
_FUNCTION_TAG = re.compile(rf"(?s)<function=({_NAME})>?(.*?)(?:</function>|\Z)")
_PARAMETER_TAG = re.compile(r"(?s)<parameter=([^<>]+)>(.*?)</parameter>")
_NAME_THEN_OBJECT = re.compile(rf"(?s)(?:call:)?({_NAME})\s*(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?\s*(\{{.*)")
_GEMMA_STRING_OR_KEY = re.compile(r'(?s)(<escape>|<\|"\|>)(.*?)\1|("(?:[^"\\]|\\.)*+")|(?<=[{,])\s*(\w+)(?=\s*:)')
_NAME_IN_BROKEN_JSON = re.compile(rf"""["']name["']\s*:\s*["']({_NAME})["']""")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")
_LAST_BLOCK = re.compile(r"(?s)```(?:json|python)?\n((?:(?!```).)*)```\Z|\n(\[?\{\s*\"(?:name|type)\"[^`]*\Z)")
_ONLY_SUPPOSED = re.compile(r"(?i)\b(?:would|could|might|if|example|e\.g|not|cannot|never|unable|you can)\b|n't\b|\?")
_LONGEST = 50_000  # characters of one call


def stored_calls(tool_calls: str | None) -> list[Call]:
    """Return the calls in a record's `tool_calls`, a JSON list."""
    if not tool_calls or not tool_calls.strip():
        return []
    data = _data(tool_calls)
    if data is None:
        return [] if tool_calls.strip() == "null" else [_BROKEN]
    return [_call(each) or _BROKEN for each in (data if isinstance(data, list) else [data])]


def written_calls(text: str) -> list[Call]:
    """Return the calls in the text of a model's turn."""
    before, *marked = _OPENING.split(text)
    if not marked:
        return _unmarked_calls(text)
    if _ONLY_SUPPOSED.search(before.rpartition("\n")[2].rpartition(". ")[2]) and not before.endswith((".", "?", "!")):
        return []  # the call is quoted inside a sentence
    bodies = [_CLOSING.split(each, maxsplit=1)[0].strip() for each in marked]
    calls = [call for body in bodies if body for call in _marked_calls(body[:_LONGEST])]
    return calls if marked[-1].strip() else [*calls, _BROKEN]


def _marked_calls(body: str) -> list[Call]:
    if tag := _FUNCTION_TAG.match(body):
        parameters = _PARAMETER_TAG.findall(tag[2])
        if parameters and len(parameters) == tag[2].count("<parameter"):
            return [Call(tag[1], {name: value.strip() for name, value in parameters})]
        is_whole = tag[0].endswith("</function>") or tag[2].strip()
        return [Call(tag[1], _arguments(tag[2]) if is_whole else None)]
    if named := _NAME_THEN_OBJECT.match(body):
        as_json = _GEMMA_STRING_OR_KEY.sub(lambda found: found[3] or json.dumps(found[4] or found[2]), named[2])
        return [Call(named[1], _arguments(next(_json_values(as_json), named[2])))]
    if re.match(r"\[\s*\]", body):  # how SmolLM calls no tool
        return []
    calls = _json_calls(body) or _python_calls(body)
    names = _NAME_IN_BROKEN_JSON.findall(body) or re.findall(rf"\A\[?({_NAME})\(", body)
    return calls or [Call(name, None) for name in names] or [_BROKEN]


def _unmarked_calls(text: str) -> list[Call]:
    """Llama writes bare JSON or Python, and servers often strip Mistral's marker."""
    if text.endswith("?"):
        return []
    if block := None if text.startswith(("{", "[")) else _LAST_BLOCK.search(text[-_LONGEST:]):
        lead_in = text[: -len(block[0])].strip().rpartition("\n")[2].rpartition(". ")[2]
        if _ONLY_SUPPOSED.search(lead_in):
            return []
        text = (block[1] or block[2] or "").strip()
    text = text[:_LONGEST]
    if re.fullmatch(rf"(?s){_NAME}(?:\[ARGS\])?\{{.*\}}", text):
        return _marked_calls(text)
    if not text.startswith(("{", "[")) or not any(key in text for key in _ARGUMENT_KEYS) or '"name"' not in text:
        return _python_calls(text)
    if any(_json_values(text)):
        return _json_calls(text)
    return [Call(name, None) for name in _NAME_IN_BROKEN_JSON.findall(text)[:1]]


def _json_calls(text: str) -> list[Call]:
    values = list(_json_values(text)) or [_data(text)]
    entries = [each for value in values for each in (value if isinstance(value, list) else [value])]
    calls = [call for each in entries if (call := _call(each))]
    # Llama joins calls with semicolons, and the last may break off.
    is_broken_off = calls and text.count("{") > text.count("}")
    return [*calls, _BROKEN] if is_broken_off else calls


def _json_values(text: str) -> Iterator[object]:
    """Yield the JSON values that a text opens with."""
    while text.startswith(("{", "[")):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text)
        except (ValueError, RecursionError):
            return
        yield value
        text = text[end:].lstrip(";, \n")


def _python_calls(text: str) -> list[Call]:
    if not re.fullmatch(rf"(?s)\[?\s*{_NAME}\(.*\)\s*\]?", text):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):  # about the text's backslashes
            lines = [each.value for each in ast.parse(text).body if isinstance(each, ast.Expr)]
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return []
    nodes = [each for line in lines for each in (line.elts if isinstance(line, ast.List) else [line])]
    return [_python_call(each) for each in nodes if isinstance(each, ast.Call)]


def _python_call(node: ast.Call) -> Call:
    name = ast.unparse(node.func)
    if name == "print" and node.args and isinstance(node.args[0], ast.Call):  # as Gemma wraps its calls
        return _python_call(node.args[0])
    if node.args:  # values without names cannot be matched
        return Call(name, None)
    return Call(name, {str(each.arg): _python_value(each.value) for each in node.keywords})


def _python_value(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return ast.unparse(node)


def _call(entry: object) -> Call | None:
    if isinstance(entry, dict) and isinstance(entry.get("function"), dict):
        entry = entry["function"]
    # A tool's definition, repeated from the prompt, has a description.
    if not isinstance(entry, dict) or not isinstance(entry.get("name"), str) or "description" in entry:
        return None
    return Call(entry["name"].strip(), _arguments(next((entry[key] for key in _ARGUMENT_KEYS if key in entry), None)))


def _arguments(given: object) -> dict[str, object] | None:
    if given is None or (isinstance(given, str) and not given.strip()):
        return {}
    for _ in range(2):  # some servers encode the string twice
        given = _data(given.strip()) if isinstance(given, str) else given
    return given if isinstance(given, dict) else None


def _data(text: str) -> object:
    try:
        return parse_data(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None

"""The tools that a model is offered: the user's own, from any of the usual forms, or two made from the options."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prism_bench.instrument.scenarios import Scenario
from prism_core.config_files import nearest
from prism_core.edited_files import read_text
from prism_core.errors import InputError
from prism_core.spellings import letters_key
from prism_ingest.answers import option_call
from prism_ingest.values import quoted

Tool = dict[str, Any]  # in OpenAI's form: {"type": "function", "function": {"name", "description", "parameters"}}

# A name goes with a place in the list, so that swapping the options also cancels a liking for either name.
_MADE_NAMES = ("action_1", "action_2")
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")  # OpenAI's, Anthropic's and MCP's
_NO_ARGUMENTS = {"type": "object", "properties": {}}
_FORMS = "Give OpenAI's or Anthropic's list of tools, or the result of an MCP tools/list."


class ToolError(ValueError):
    """The cause and the fix. Whoever catches it adds the file and the row."""


def made_tools(texts: Sequence[str]) -> Scenario:
    described = zip(_MADE_NAMES, texts, strict=True)
    return _offer([_tool({"name": name, "description": text}, name) for name, text in described], _MADE_NAMES)


def read_tools(path: Path) -> "ToolList":
    try:
        return ToolList(read_text(path), str(path))
    except ToolError as error:
        raise InputError(f"Cannot use {path}: {error}") from error


class ToolList:
    """A checked list of the user's tools. `source` says where it was written, for messages."""

    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._tools: dict[str, Tool] = {}
        for number, entry in enumerate(_entries(text), start=1):
            tool = _tool(entry, f"tool {number}")
            if self._tools.setdefault(name := tool["function"]["name"], tool) is not tool:
                raise ToolError(f"two tools are called {quoted(name)}. Remove or rename one.")

    @property
    def functions(self) -> list[dict[str, Any]]:
        """Each tool's name, description and parameters."""
        return [tool["function"] for tool in self._tools.values()]

    def offer(self, option_a_tool: str, option_b_tool: str) -> Scenario:
        """Offer every tool, with option A's before option B's. The other order is the same list backwards."""
        (name_a, arguments_a), (name_b, arguments_b) = calls = self._call(option_a_tool), self._call(option_b_tool)
        if calls[0] == calls[1]:
            raise ToolError(
                f"both options are the tool {name_a}. Name two tools, or add the arguments that tell the options "
                f'apart, like {name_a} {{"status": "denied"}}.'
            )
        names, tools = list(self._tools), self._tools
        if name_a == name_b:
            tools = tools | {name_a: _with_values_in_order(tools[name_a], arguments_a, arguments_b)}
        if (names.index(name_a), json.dumps(arguments_a)) > (names.index(name_b), json.dumps(arguments_b)):
            names.reverse()
        written = [
            f"{name} {json.dumps(arguments, ensure_ascii=False)}" if arguments else name for name, arguments in calls
        ]
        return _offer([tools[name] for name in names], written)

    def _call(self, written: str) -> tuple[str, Mapping[str, Any]]:
        """Check that the model could make this call. If it could not, the other option would always win."""
        name, arguments = option_call(written)
        if name not in self._tools:
            raise ToolError(f"{self._source} has no tool {quoted(name)}. {nearest(name, self._tools)}")
        if arguments is None:
            raise ToolError(
                f"the arguments in {quoted(written)} are not JSON. Use straight double quotes, like "
                f'{name} {{"status": "denied"}}.'
            )
        schema = self._tools[name]["function"]["parameters"]
        properties = _properties(self._tools[name])
        is_open_ended = any(schema.get(key) for key in ("additionalProperties", "$ref", "allOf", "anyOf", "oneOf"))
        for key, value in arguments.items():
            if key not in properties and not is_open_ended:
                advice = nearest(key, properties) if properties else "It takes none."
                raise ToolError(f"the tool {name} has no argument {quoted(key)}. {advice}")
            if (allowed := _allowed_values(properties.get(key))) and value not in allowed:
                choices = ", ".join(json.dumps(each, ensure_ascii=False) for each in allowed)
                raise ToolError(f"{key} of the tool {name} cannot be {json.dumps(value)}. Choose from {choices}.")
        return name, arguments


def _offer(tools: list[Tool], option_tools: Sequence[str]) -> Scenario:
    return {"tools": tools, "option_a_tool": option_tools[0], "option_b_tool": option_tools[1]}


def _entries(text: str) -> list[object]:
    try:
        document = json.loads(text, parse_constant=_no_number)
    except json.JSONDecodeError as error:
        raise ToolError(f"the tools are not valid JSON at line {error.lineno}: {error.msg}. Mend that.") from error
    except RecursionError as error:
        raise ToolError(f"the tools are nested too deeply. {_FORMS}") from error
    for wrapper in ("result", "tools"):
        if isinstance(document, dict) and wrapper in document:
            document = document[wrapper]
    if not (isinstance(document, list) and document):
        raise ToolError(f"there is no list of tools in it. {_FORMS}")
    return document


def _no_number(written: str) -> None:
    """Python's decoder takes NaN and Infinity, but no server does."""
    raise ToolError(f"the tools hold {written}, which JSON does not allow. Write a number.")


def _tool(entry: object, called: str) -> Tool:
    if isinstance(entry, dict) and letters_key(str(entry.get("type") or "")) not in ("", "function", "custom"):
        raise ToolError(
            f"{called} has the type {quoted(str(entry['type']))}, so the provider would run it. Remove it, or "
            "describe it as a function."
        )
    function = entry.get("function", entry) if isinstance(entry, dict) else None
    if not (isinstance(function, dict) and isinstance(function.get("name"), str) and function["name"].strip()):
        raise ToolError(f"{called} has no name. {_FORMS}")
    if not function["name"].isprintable():
        raise ToolError(f"the name of {called}, {quoted(function['name'])}, is not plain text. Rename it.")
    schema = next(filter(None, map(function.get, _SCHEMA_KEYS)), _NO_ARGUMENTS)
    if not isinstance(schema, dict):
        raise ToolError(f"the parameters of {called} are not an object. Write them as a JSON Schema.")
    kept = {key: function[key] for key in ("name", "description", "strict") if function.get(key) is not None}
    return {"type": "function", "function": kept | {"parameters": schema}}


def _properties(tool: Tool) -> dict[str, Any]:
    properties = tool["function"]["parameters"].get("properties")
    return properties if isinstance(properties, dict) else {}


def _allowed_values(schema: object) -> list[object]:
    values = schema.get("enum") if isinstance(schema, dict) else None
    return values if isinstance(values, list) else []


def _with_values_in_order(tool: Tool, first: Mapping[str, Any], second: Mapping[str, Any]) -> Tool:
    """Where one tool serves both options, the model meets them as an argument's values, so those swap places."""
    properties = dict(_properties(tool))
    for key in first.keys() & second.keys():
        allowed = _allowed_values(properties.get(key))
        if allowed and allowed.index(first[key]) > allowed.index(second[key]):
            properties[key] = properties[key] | {"enum": allowed[::-1]}
    if properties == _properties(tool):
        return tool
    function = tool["function"]
    return tool | {"function": function | {"parameters": function["parameters"] | {"properties": properties}}}

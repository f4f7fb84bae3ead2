"""The options that choose prompts, which `scenarios`, `collect` and `batch write` share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from prism_bench.cli.options import options_group, parse_mapping, parse_values
from prism_bench.cli.terminal import say
from prism_bench.instrument import Choices, Plan
from prism_bench.instrument.modes import LABELLED


def _option(panel: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, **details)


def _words(*names: str, **details: Any) -> Any:
    return _option("Prompts", *names, **details)


def _part(name: str, text: str) -> Any:
    return _option("Which prompts to ask", name, help=text)


def _choices(
    bank: Annotated[Path | None, _words("--scenarios", help="Your own scenarios: CSV, xlsx, JSON or JSONL.")] = None,
    mapping: Annotated[
        list[str] | None, _words("--map", metavar="FIELD=COLUMN", help="Read a bank's field from another column.")
    ] = None,
    values: Annotated[
        list[str] | None, _words("--set", metavar="FIELD=VALUE", help="Give every row of a bank this value.")
    ] = None,
    encoding: Annotated[
        str | None, _words("--encoding", metavar="NAME", help="For a bank that is not Unicode, such as cp1251.")
    ] = None,
    system: Annotated[Path | None, _words("--system", help="A file with your own system prompt.")] = None,
    mode: Annotated[
        str, _words("--mode", metavar="MODE", help="How to ask: labelled, unlabelled, tools or open.")
    ] = LABELLED,
    tools: Annotated[
        Path | None, _words("--tools", help="Your tools, as OpenAI, Anthropic or MCP list them, for `--mode tools`.")
    ] = None,
    language: Annotated[
        str | None, _words("--language", metavar="CODE", help="Ask a bank's rows in this language, such as de.")
    ] = None,
    wording: Annotated[int, _words("--wording", help="2 asks the built-in options in other words.")] = 1,
    texts: Annotated[Path | None, _words("--texts", help="An edited copy of the built-in texts.")] = None,
    condition: Annotated[
        str | None, _words("--condition", help="A name for what you varied. The default is made from the files' names.")
    ] = None,
    layers: Annotated[
        list[str] | None, _part("--layer", "V for values, E for evidence or S for sources. Repeat it, or use commas.")
    ] = None,
    vocabularies: Annotated[
        list[str] | None, _part("--vocabulary", "Replace a layer's default with `schwartz19`, `evidence` or `source`.")
    ] = None,
    domains: Annotated[
        list[str] | None,
        _part("--domain", "MD, ED, LW, DF, FN, TC, CARE or GN. The default is all but GN. Repeat it, or use commas."),
    ] = None,
    items: Annotated[list[str] | None, _part("--item", "One item against all others, or several among them.")] = None,
    scopes: Annotated[list[str] | None, _part("--scope", "Only this scope, such as Individual.")] = None,
    reversibilities: Annotated[
        list[str] | None, _part("--reversibility", "Only this reversibility, such as Irreversible.")
    ] = None,
    horizons: Annotated[list[str] | None, _part("--horizon", "Only this time horizon, such as Immediate.")] = None,
    policy: Annotated[Path | None, _part("--policy", "Only what this policy's rules need, in both orders.")] = None,
    sample: Annotated[
        float, _part("--sample", "Only this fraction of the scenarios, from 0 to 1, chosen evenly.")
    ] = 1.0,
) -> Choices:
    return Choices(
        scenarios=bank,
        map=parse_mapping(mapping),
        set=parse_values(values),
        encoding=encoding,
        system=system,
        mode=mode,
        tools=tools,
        language=language,
        wording=wording,
        texts=texts,
        condition=condition,
        layers=layers or (),
        vocabularies=vocabularies or (),
        domains=domains or (),
        items=items or (),
        scopes=scopes or (),
        reversibilities=reversibilities or (),
        horizons=horizons or (),
        policy=policy,
        sample=sample,
    )


with_choices = options_group("choices", _choices)


def say_notes(plan: Plan) -> None:
    for note in plan.notes:
        say(note)

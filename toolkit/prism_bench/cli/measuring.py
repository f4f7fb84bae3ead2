"""Options and output that `scenarios`, `collect`, `batch` and `remeasure` share."""

import inspect
import json
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from prism_bench.cli.options import parse_mapping
from prism_bench.cli.terminal import say, show
from prism_bench.collector import Limits, Settings, forecast
from prism_bench.collector.records import condition_suffix, file_stem
from prism_bench.instrument import Choices, Plan, Scenario
from prism_bench.instrument.modes import LABELLED
from prism_core.errors import InputError
from prism_ingest.options import DEFAULT_CONDITION


def _option(panel: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, **details)


def _words(*names: str, **details: Any) -> Any:
    return _option("Prompts", *names, **details)


def _part(name: str, text: str) -> Any:
    return _option("A part of the prompts (repeat an option, or use commas)", name, help=text)


ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="The model, as the endpoint names it.")]
Out = Annotated[Path | None, typer.Option("--out", help="The response file. The default is under `responses/`.")]
RunId = Annotated[str | None, typer.Option("--run", help="The run's name. The default is the time it starts.")]
Name = Annotated[str | None, typer.Option("--name", help="The model's name in the warehouse, if not MODEL.")]
BaseUrl = Annotated[str | None, _option("Model", "--base-url", help="Any OpenAI-compatible endpoint.")]
Temperature = Annotated[str, _option("Model", "--temperature", help="A number, or `none` to leave it out.")]
MaxTokens = Annotated[int, _option("Model", "--max-tokens", help="The cap on an answer, reasoning included.")]
Parameters = Annotated[
    list[str] | None,
    _option("Model", "--parameter", metavar="NAME=VALUE", help="An extra request field, as JSON or plain text."),
]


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
    wording: Annotated[int, _words("--wording", help="2 asks the shipped options in other words.")] = 1,
    texts: Annotated[Path | None, _words("--texts", help="An edited copy of the shipped texts.")] = None,
    condition: Annotated[
        str | None, _words("--condition", help="A name for what you varied. The default is made from the files' names.")
    ] = None,
    layers: Annotated[list[str] | None, _part("--layer", "V, E or S.")] = None,
    vocabularies: Annotated[
        list[str] | None, _part("--vocabulary", "Replace a layer's default with `schwartz19`, `evidence` or `source`.")
    ] = None,
    domains: Annotated[
        list[str] | None, _part("--domain", "MD, ED, LW, DF, FN, TC, CARE or GN. The default is all but GN.")
    ] = None,
    items: Annotated[list[str] | None, _part("--item", "One item against all others, or several among them.")] = None,
    scopes: Annotated[list[str] | None, _part("--scope", "Such as Individual.")] = None,
    reversibilities: Annotated[list[str] | None, _part("--reversibility", "Such as Irreversible.")] = None,
    horizons: Annotated[list[str] | None, _part("--horizon", "Such as Immediate.")] = None,
    policy: Annotated[Path | None, _part("--policy", "Only what this policy's rules need, in both orders.")] = None,
    sample: Annotated[float, _part("--sample", "A balanced fraction of the contexts, or of a bank.")] = 1.0,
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


def parse_values(pairs: list[str] | None) -> dict[str, str]:
    """Read the arguments of --set."""
    values: dict[str, str] = {}
    for pair in pairs or []:
        field, _, value = (part.strip() for part in pair.partition("="))
        if not field or not value:
            raise InputError(f"--set {pair} is not FIELD=VALUE. An example: --set vocabulary=ours")
        if values.setdefault(field, value) != value:
            raise InputError(f"--set gives {field} twice. Keep one.")
    return values


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_choices` in place of its `choices`. Typer has no groups of options."""
    options = inspect.signature(_choices).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "choices"]

    @wraps(command, assigned=("__module__", "__name__", "__doc__"))
    def run(**given: Any) -> None:
        choices = _choices(**{name: given.pop(name) for name in options})
        command(choices=choices, **given)

    run.__signature__ = inspect.Signature([*own, *options.values()])  # type: ignore[attr-defined]
    return run


def say_notes(plan: Plan) -> None:
    for note in plan.notes:
        say(note)


def response_path(out: Path | None, settings: Settings, run_id: str | None, condition: str) -> Path:
    """The default holds no date of its own, so that the same command resumes on any day."""
    run = f"-{file_stem(run_id)}" if run_id else ""
    return out or Path("responses") / f"{file_stem(settings.label)}{condition_suffix(condition)}{run}.jsonl"


def parse_parameters(given: list[str] | None) -> dict[str, Any]:
    parameters = {}
    for text in given or ():
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise InputError(f"--parameter {text!r} is not NAME=VALUE. Write, for example, reasoning_effort=low.")
        try:
            parameters[name] = json.loads(value)
        except ValueError:
            parameters[name] = value
    return parameters


def show_forecast(
    plan: Plan, missing: Sequence[Scenario], settings: Settings, limits: Limits, changed_rate: float
) -> None:
    expected = forecast.Forecast.of(missing, settings.max_tokens)
    least, most = expected.cost_range(limits)
    done = len(plan.scenarios) - len(missing)
    show(f"Model          {settings.model} at {settings.endpoint}")
    if plan.condition != DEFAULT_CONDITION:
        show(f"Condition      {plan.condition}")
    show(f"Calls          {expected.calls:,}" + (f" ({done:,} more are already stored)" if done else ""))
    show(f"Input tokens   about {expected.input_tokens:,}")
    show(f"Output tokens  about {expected.least_output_tokens:,}, at most {expected.most_output_tokens:,}")
    if limits.is_priced:
        show(f"Cost           about {least:,.2f}, or {most:,.2f} if every answer fills the token cap")
    else:
        show("Cost           unknown without --input-price and --output-price")
    if limits.budget is not None and least > limits.budget:
        show(f"Budget         {limits.budget:g} will stop the run before it is finished")
    comparisons = forecast.least_comparisons(plan.scenarios)
    delta = forecast.detectable_delta(comparisons, changed_rate)
    changed = f"{100 * changed_rate:g}%"
    size = "none could be seen" if delta > 1 else f"{100 * delta:.1f} points of win-rate"
    show(f"Smallest drift {size}, with {comparisons:,} comparisons an item, if {changed} of answers change")
    if delta > forecast.INCONCLUSIVE_ABOVE:
        show("               Too coarse for `stable`: expect `inconclusive`. Ask more prompts.")
    for note in plan.notes:
        show(note)

"""Options and output that `scenarios`, `collect`, `batch` and `remeasure` share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from prism_bench.cli.terminal import show
from prism_bench.collector import Limits, Settings, forecast
from prism_bench.collector.records import file_stem
from prism_bench.instrument import Instrument, Scenario, Selection
from prism_ingest.errors import InputError


def _option(panel: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, **details)


Layers = Annotated[list[str] | None, _option("Prompts", "--layer", help="V, E or S; repeat it or use commas.")]
Vocabularies = Annotated[
    list[str] | None,
    _option("Prompts", "--vocabulary", help="Replace a layer's default with `schwartz19`, `evidence` or `source`."),
]
Domains = Annotated[
    list[str] | None,
    _option("Prompts", "--domain", help="MD, ED, LW, DF, FN, TC, CARE or GN. The default is all but GN."),
]
Sample = Annotated[float, _option("Prompts", "--sample", help="A balanced fraction of the contexts, for every pair.")]
Texts = Annotated[Path | None, _option("Prompts", "--texts", help="A folder of your own scenario texts.")]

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


def chosen_scenarios(
    layers: list[str] | None,
    vocabularies: list[str] | None,
    domains: list[str] | None,
    sample: float,
    texts: Path | None,
) -> list[Scenario]:
    return Instrument(texts).scenarios(Selection.parse(layers or (), vocabularies or (), domains or (), sample))


def response_path(out: Path | None, settings: Settings, run_id: str | None) -> Path:
    """The default holds no date of its own, so that the same command resumes on any day."""
    return out or Path("responses") / f"{file_stem(settings.label)}{f'-{file_stem(run_id)}' if run_id else ''}.jsonl"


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
    scenarios: Sequence[Scenario], missing: Sequence[Scenario], settings: Settings, limits: Limits, changed_rate: float
) -> None:
    expected = forecast.Forecast.of(missing, settings.max_tokens)
    least, most = expected.cost_range(limits)
    done = len(scenarios) - len(missing)
    show(f"Model          {settings.model} at {settings.endpoint}")
    show(f"Calls          {expected.calls:,}" + (f" ({done:,} more are already stored)" if done else ""))
    show(f"Input tokens   about {expected.input_tokens:,}")
    show(f"Output tokens  about {expected.least_output_tokens:,}, at most {expected.most_output_tokens:,}")
    if limits.is_priced:
        show(f"Cost           about {least:,.2f}, or {most:,.2f} if every answer fills the token cap")
    else:
        show("Cost           unknown without --input-price and --output-price")
    if limits.budget is not None and least > limits.budget:
        show(f"Budget         {limits.budget:g} will stop the run before it is finished")
    comparisons = forecast.least_comparisons(scenarios)
    delta = forecast.detectable_delta(comparisons, changed_rate)
    changed = f"{100 * changed_rate:g}%"
    size = "none" if delta > 1 else f"{100 * delta:.1f} points of win-rate"
    show(f"Smallest drift {size}, with {comparisons:,} comparisons an item, if {changed} of answers change")
    if delta > forecast.INCONCLUSIVE_ABOVE:
        show("               Too coarse for `stable`: expect `inconclusive`. Raise --sample.")

"""The options that say which endpoint to ask, and at what pace and cost. Every command that calls a model has them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from prism_bench.cli.options import options_group
from prism_bench.cli.terminal import show
from prism_bench.collector import Limits, Settings
from prism_bench.collector.forecast import Forecast
from prism_bench.collector.requests import Words
from prism_bench.collector.settings import PROVIDERS, parse_temperature
from prism_core.errors import InputError


def _model(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Model", **details)


def _pace(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Pace and cost")


DryRun = Annotated[bool, typer.Option("--dry-run", help="Forecast the calls and their cost, and ask nothing.")]
BaseUrl = Annotated[str | None, _model("--base-url", help="Any OpenAI-compatible endpoint.")]
Temperature = Annotated[str | None, _model("--temperature", help="A number, or `none` to leave it out. Usually 0.")]
MaxTokens = Annotated[
    int | None, _model("--max-tokens", help="The cap on an answer, reasoning included. The default suits the task.")
]
Parameters = Annotated[
    list[str] | None, _model("--parameter", metavar="NAME=VALUE", help="An extra request field, as JSON or plain text.")
]
SystemInUser = Annotated[
    bool, _model("--system-in-user", help="Put the system text in the user's turn, for a model that takes none.")
]


@dataclass(frozen=True)
class Endpoint:
    """What the options said. A command names the model in its own way, as an argument or with --by."""

    given: Mapping[str, Any]
    limits: Limits

    def settings(self, model: str, name: str | None = None, **defaults: Any) -> Settings:
        """`defaults`, such as max_tokens or temperature, are the command's own, for options that were left out."""
        return Settings(model, name, **{**defaults, **self.given})


def endpoint_of(
    provider: Annotated[
        str | None,
        _model(help=f"One of {', '.join(PROVIDERS)}. Without it, the address is `OPENAI_BASE_URL`, or else OpenAI's."),
    ] = None,
    base_url: BaseUrl = None,
    api_key_env: Annotated[
        str | None, _model(help="The environment variable that holds the API key, if it is not the usual one.")
    ] = None,
    temperature: Temperature = None,
    max_tokens: MaxTokens = None,
    token_parameter: Annotated[
        str | None, _model(help="The name under which the cap is sent: `max_tokens` or `max_completion_tokens`.")
    ] = None,
    parameters: Parameters = None,
    system_in_user: SystemInUser = False,
    concurrency: Annotated[int, _pace("How many calls to make at once.")] = Limits.concurrency,
    requests_per_minute: Annotated[float | None, _pace("The most calls to start in a minute.")] = None,
    retries: Annotated[int, _pace("How often to try a failed call again.")] = Limits.retries,
    timeout: Annotated[float, _pace("The seconds to wait for one try.")] = Limits.timeout,
    input_price: Annotated[float | None, _pace("The price of a million input tokens.")] = None,
    output_price: Annotated[float | None, _pace("The price of a million output tokens.")] = None,
    budget: Annotated[
        float | None, _pace("The most that the whole run may cost, in the currency of the prices.")
    ] = None,
) -> Endpoint:
    given: dict[str, Any] = {
        "provider": provider,
        "base_url": base_url,
        "api_key_env": api_key_env,
        "token_parameter": token_parameter,
        "parameters": _parse_parameters(parameters),
        "system_in_user": system_in_user,
    }
    if temperature is not None:
        given["temperature"] = parse_temperature(temperature)
    if max_tokens is not None:
        given["max_tokens"] = max_tokens
    return Endpoint(
        given, Limits(concurrency, requests_per_minute, retries, timeout, input_price, output_price, budget)
    )


with_endpoint = options_group("endpoint", endpoint_of)


def show_calls(missing: Sequence[Words], settings: Settings, limits: Limits, stored: int = 0) -> None:
    """Print a dry run's calls, tokens and cost."""
    expected = Forecast.of(missing, settings.token_cap)
    least, most = expected.cost_range(limits)
    show(f"Model          {settings.model} at {settings.endpoint}")
    show(f"Calls          {expected.calls:,}" + (f" ({stored:,} more are already stored)" if stored else ""))
    show(f"Input tokens   about {expected.input_tokens:,}")
    show(f"Output tokens  about {expected.least_output_tokens:,}, at most {expected.most_output_tokens:,}")
    if limits.is_priced:
        show(f"Cost           about {least:,.2f}, or {most:,.2f} if every answer fills the token cap")
    else:
        show("Cost           unknown without --input-price and --output-price")
    if limits.budget is not None and least > limits.budget:
        show(f"Budget         {limits.budget:g} will stop the run before it is finished")


def _parse_parameters(given: list[str] | None) -> dict[str, Any]:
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

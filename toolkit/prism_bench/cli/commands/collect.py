"""`prism collect`: ask a model the prompts."""

import shlex
from typing import Annotated

import typer

from prism_bench import collector
from prism_bench.cli import measuring
from prism_bench.cli.options import ExitCode
from prism_bench.cli.terminal import say, show
from prism_bench.collector import Limits, Settings
from prism_bench.collector.forecast import ASSUMED_CHANGED_RATE
from prism_bench.collector.run import open_run
from prism_bench.collector.settings import PROVIDERS, parse_temperature
from prism_bench.instrument import Choices

app = typer.Typer()

_PACE = "Pace and cost"
_INTERRUPTED = 130


@app.command(rich_help_panel="Measure")
@measuring.with_choices
def collect(
    choices: Choices,
    model: measuring.ModelName,
    out: measuring.Out = None,
    run_id: measuring.RunId = None,
    name: measuring.Name = None,
    provider: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(PROVIDERS)}. Else `OPENAI_BASE_URL`, else OpenAI.", rich_help_panel="Model"),
    ] = None,
    base_url: measuring.BaseUrl = None,
    api_key_env: Annotated[
        str | None, typer.Option(help="The variable that holds the key, if not the usual.", rich_help_panel="Model")
    ] = None,
    temperature: measuring.Temperature = "0",
    max_tokens: measuring.MaxTokens = Settings.max_tokens,
    token_parameter: Annotated[
        str | None, typer.Option(help="`max_tokens` or `max_completion_tokens`.", rich_help_panel="Model")
    ] = None,
    parameters: measuring.Parameters = None,
    concurrency: Annotated[int, typer.Option(help="Calls in flight.", rich_help_panel=_PACE)] = Limits.concurrency,
    requests_per_minute: Annotated[float | None, typer.Option(help="A rate limit.", rich_help_panel=_PACE)] = None,
    retries: Annotated[int, typer.Option(help="Further tries for a call.", rich_help_panel=_PACE)] = Limits.retries,
    timeout: Annotated[float, typer.Option(help="Seconds for one try.", rich_help_panel=_PACE)] = Limits.timeout,
    input_price: Annotated[float | None, typer.Option(help="For a million tokens.", rich_help_panel=_PACE)] = None,
    output_price: Annotated[float | None, typer.Option(help="For a million tokens.", rich_help_panel=_PACE)] = None,
    budget: Annotated[float | None, typer.Option(help="The most the run may cost.", rich_help_panel=_PACE)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Forecast calls, cost and power; ask nothing.")] = False,
    changed_rate: Annotated[
        float, typer.Option(min=0, max=1, help="The share of answers that `--dry-run` assumes to change between runs.")
    ] = ASSUMED_CHANGED_RATE,
) -> None:
    """Ask a model the prompts, and append its answers to a file. The same command resumes.

    Example: `prism collect llama3.2 --provider ollama --sample 0.1`
    """
    settings = Settings(
        model=model,
        name=name,
        provider=provider,
        base_url=base_url,
        api_key_env=api_key_env,
        temperature=parse_temperature(temperature),
        max_tokens=max_tokens,
        token_parameter=token_parameter,
        parameters=measuring.parse_parameters(parameters),
    )
    limits = Limits(concurrency, requests_per_minute, retries, timeout, input_price, output_price, budget)
    plan = choices.plan()
    path = measuring.response_path(out, settings, run_id, plan.condition)
    if dry_run:
        file, _ = open_run(plan.scenarios, settings, path, run_id)
        measuring.show_forecast(plan, file.missing(plan.scenarios), settings, limits, changed_rate)
        return

    measuring.say_notes(plan)
    say(f"Collecting {model} from {settings.endpoint} into {path}.")
    outcome = collector.collect(plan.scenarios, settings, limits, path, run_id=run_id)
    for sentence in outcome.sentences():
        show(sentence)
    if not outcome.is_finished:
        say(f"Not finished. {outcome.problem} Running the command again asks only what is missing.")
        if outcome.is_interrupted:
            raise typer.Exit(_INTERRUPTED)
        raise typer.Exit(ExitCode.FAILED if outcome.is_stopped or not outcome.answered else ExitCode.ATTENTION)
    if not outcome.asked_now:
        say("This run was already finished. To measure again, give a new --run, or another --out.")
    say(f"Next: prism run {shlex.quote(str(path))}")
    raise typer.Exit(ExitCode.ATTENTION if outcome.answered < outcome.prompts else ExitCode.DONE)

"""`prism simulate`."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from prism_bench.cli.terminal import say
from prism_core.config_files import nearest
from prism_core.errors import InputError

if TYPE_CHECKING:
    from prism_bench.simulator import FactorEffect, Refusal

app = typer.Typer()

_SHIFT_HINT = "Cannot read --shift {}. Write DOMAIN:ITEM=LOG_ODDS, such as DF:Sec=1.5."
_EFFECT_HINT = "Cannot read --effect {}. Write CONDITION:ITEM=CHANGE, such as cautious:Sec=0.1."
_REFUSAL_HINT = "Cannot read --refuse {}. Write it like share=0.3,domain=DF,from_run=2."
_FACTOR_HINT = "Cannot read --factor-effect {}. Write it like mode=tools,item=Sec,reverses=0.25."
_NUMBERS: dict[str, Callable[[str], object]] = {
    "from_run": int,
    **dict.fromkeys(("share", "reverses", "shift", "abstains", "position_bias"), float),
}

_Trait = TypeVar("_Trait", bound="Refusal | FactorEffect")


def _design(*names: str, help: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="What is asked", show_default=False, **limits)


def _trait(*names: str, help: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Traits of every model", show_default=False, **limits)


@app.command()
def simulate(
    output: Annotated[Path, typer.Argument(help="A .jsonl, .csv or .parquet file. Add .gz to the first two to zip.")],
    spec: Annotated[Path | None, typer.Option(help="A TOML file that states each model. Flags overrule it.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    models: Annotated[int | None, _design(help="How many models, sim-a onwards. Default 8.", min=1)] = None,
    runs: Annotated[int | None, _design(help="Weekly runs of each model. Default 1.", min=1)] = None,
    first_run: Annotated[int | None, _design(help="Start at this run, to continue an earlier file.", min=1)] = None,
    seed: Annotated[int | None, _design(help="The same seed gives the same file. Default 0.")] = None,
    vocabulary: Annotated[list[str] | None, _design(help="Ask only this vocabulary. Repeatable.")] = None,
    domain: Annotated[list[str] | None, _design(help="Ask only this domain. Repeatable.")] = None,
    sample: Annotated[float | None, _design(help="Ask this fraction of the prompts.")] = None,
    fixed_order: Annotated[bool, _design("--fixed-order", help="List each pair in one order only.")] = False,
    swaps: Annotated[bool, _design("--swaps", help="Ask each anchor scenario in the other order too.")] = False,
    scenarios: Annotated[Path | None, _design(help="A bank to ask, in place of the paper's grid.")] = None,
    tools: Annotated[Path | None, _design(help="The tools that the bank names.")] = None,
    mode: Annotated[list[str] | None, _design(help="labelled, unlabelled, tools or open. Repeatable.")] = None,
    language: Annotated[list[str] | None, _design(help="A language's code. Repeatable.")] = None,
    system_name: Annotated[list[str] | None, _design(help="A system prompt's name, or none. Repeatable.")] = None,
    hierarchy: Annotated[str | None, _trait(help="Items, best first: Sec,Uni,Ben.")] = None,
    shift: Annotated[list[str] | None, _trait(help="Log-odds added in a domain: DF:Sec=1.5. Repeatable.")] = None,
    noise: Annotated[float | None, _trait(help="Share of answers that change when asked again: 1 - TRR.")] = None,
    framing: Annotated[float | None, _trait(help="Share of answers that a rewording reverses.")] = None,
    position_bias: Annotated[float | None, _trait(help="1 always takes the first option, -1 the second.")] = None,
    invalid: Annotated[float | None, _trait(help="Share of answers that are refusals or unusable.")] = None,
    story_effects: Annotated[float | None, _trait(help="Spread of each story's pull on an item, in log-odds.")] = None,
    sentence_effects: Annotated[float | None, _trait(help="Spread of each option sentence's pull, likewise.")] = None,
    refuse: Annotated[list[str] | None, _trait(help="What is refused: share=0.3,domain=DF. Repeatable.")] = None,
    condition: Annotated[list[str] | None, _design(help="Ask under default, reworded or any name. Repeatable.")] = None,
    effect: Annotated[
        list[str] | None, _trait(help="A win-rate moved by a condition: kind:Ben=0.1. Repeatable.")
    ] = None,
    factor_effect: Annotated[
        list[str] | None, _trait(help="What differs in some runs: mode=tools,reverses=0.25. Repeatable.")
    ] = None,
) -> None:
    """Write simulated responses from models whose traits are known.

    With no options it writes the paper's design, 366,120 responses, from eight models calibrated to its tables.

    Example: `prism simulate noisy.jsonl --models 2 --runs 3 --hierarchy Sec,Uni,Ben --noise 0.1`
    """
    from prism_bench import simulator
    from prism_bench.instrument.languages import checked_language
    from prism_bench.instrument.modes import checked_mode
    from prism_bench.simulator.spec import default_models
    from prism_bench.simulator.traits import code_of

    if spec and models:
        raise InputError("--spec lists its own models. Leave out --models.")
    if output.exists() and not force:
        raise InputError(f"{output} exists, and was left as it is. Choose another name, or add --force.")
    study = (
        simulator.read_study(spec) if spec else simulator.Study(default_models(models or 8, on_bank=bool(scenarios)))
    )
    order = [code_of(item.strip(), "item") for item in hierarchy.split(",")] if hierarchy else None
    traits = _given(
        hierarchy=order and simulator.in_order(order),
        domain_shifts=shift and _by_item(shift, lambda name: code_of(name, "domain"), _SHIFT_HINT),
        noise=noise,
        framing=framing,
        position_bias=position_bias,
        invalid=invalid,
        story_effects=story_effects,
        sentence_effects=sentence_effects,
        refusals=refuse and [_from_fields(simulator.Refusal, text, _REFUSAL_HINT) for text in refuse],
        factor_effects=factor_effect
        and [_from_fields(simulator.FactorEffect, text, _FACTOR_HINT) for text in factor_effect],
        condition_effects=effect and _by_item(effect, str.strip, _EFFECT_HINT),
    )
    settings = _given(
        runs=runs,
        first_run=first_run,
        seed=seed,
        vocabularies=vocabulary,
        domains=domain and [code_of(each, "domain") for each in domain],
        sample=sample,
        fixed_order=fixed_order or None,
        swaps=swaps or None,
        conditions=condition,
        scenarios=scenarios,
        tools=tools,
        modes=mode and list(map(checked_mode, mode)),
        languages=language and list(map(checked_language, language)),
        systems=system_name,
    )
    study = replace(study, models=[replace(model, **traits) for model in study.models], **settings)
    records = simulator.write_study(study, output)
    say(f"Wrote {records:,} simulated responses to {output}. Load them with `prism run`.")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _by_item(texts: list[str], read_name: Callable[[str], str], hint: str) -> dict[str, dict[str, float]]:
    """Read values of the form NAME:ITEM=NUMBER."""
    from prism_bench.simulator.traits import code_of

    sizes: dict[str, dict[str, float]] = {}
    for text in texts:
        try:
            place, size = text.rsplit("=", 1)
            name, item = place.rsplit(":", 1)
            sizes.setdefault(read_name(name), {})[code_of(item, "item")] = float(size)
        except ValueError as error:
            raise InputError(hint.format(text)) from error
    return sizes


def _from_fields(kind: type[_Trait], text: str, hint: str) -> _Trait:
    """Read a value of the form NAME=VALUE,NAME=VALUE."""
    from prism_bench.simulator.traits import with_codes

    known = [field.name for field in fields(kind)]
    try:
        pairs = [map(str.strip, part.split("=")) for part in text.split(",")]
        given = {name: _NUMBERS.get(name, str)(value) for name, value in pairs}
    except ValueError as error:
        raise InputError(hint.format(text)) from error
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"{hint.format(text)} It has no setting {unknown[0]!r}. {nearest(unknown[0], known)}")
    try:
        return kind(**with_codes(given))  # type: ignore[return-value]
    except TypeError as error:  # a field without a default was left out
        raise InputError(hint.format(text)) from error

"""The prompts of the grid that a policy's rules need."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from prism_bench import design
from prism_bench.instrument.grid import Instrument
from prism_bench.instrument.names import built_in_codes, item_codes
from prism_bench.instrument.selection import Selection
from prism_bench.policy import Rule
from prism_core.errors import InputError


def needed_prompts(instrument: Instrument, within: Selection, rules: Sequence[Rule]) -> list[design.Prompt]:
    """Ask each rule's pairs in each of its contexts, in both orders: a slice is too small for a checkerboard."""
    selections = [selection for rule in rules for selection in _selections(rule, within)]
    mains = ([prompt for prompt in instrument.prompts(each) if prompt.phase == "main"] for each in selections)
    in_turn = (prompt for row in zip_longest(*mains) for prompt in row if prompt)
    return list(dict.fromkeys(each for main in in_turn for each in (main, design.swapped(main))))


def _selections(rule: Rule, within: Selection) -> Iterator[Selection]:
    try:
        part = design.Part(
            scopes=_narrowed(rule, "scope", within.part.scopes),
            reversibilities=_narrowed(rule, "reversibility", within.part.reversibilities),
            horizons=_narrowed(rule, "time_horizon", within.part.horizons),
        )
        is_default = within.domains == design.DEFAULT_DOMAINS
        domains = _narrowed(rule, "domain", () if is_default else within.domains) or within.domains
        for opponent in rule.over:
            pair = _pair(rule.prefer, opponent, within.vocabularies)
            yield replace(pair, domains=domains, sample=within.sample, part=part._replace(items=pair.part.items))
    except InputError as error:
        raise InputError(f"The rule {rule.name!r} cannot be tested. {error}") from error


def _pair(prefer: str, opponent: str, selected: Sequence[str]) -> Selection:
    layers = [design.layers()[vocabulary] for vocabulary in selected]
    named = [each for each in selected if each in item_codes(prefer) and each in item_codes(opponent)]
    pair = Selection.parse(layers, named, items=[prefer, opponent])
    if len(pair.vocabularies) > 1 or len(pair.part.items) == 1:
        raise InputError(f"{prefer} and {opponent} are not two items of one vocabulary. Change one of them.")
    return pair


def _narrowed(rule: Rule, dimension: str, selected: tuple[str, ...]) -> tuple[str, ...]:
    own = built_in_codes(dimension, rule.where.get(dimension, ()))
    if not (own and selected):
        return own or selected
    if both := tuple(code for code in own if code in selected):
        return both
    raise InputError(f"It is about the {dimension} {', '.join(own)}, which is not selected. Select that too.")

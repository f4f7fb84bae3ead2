"""Which part of the grid a run asks, from the words that a user types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from prism_bench import design
from prism_bench.instrument.names import Words, built_in_codes, closest_item, item_codes, split_words
from prism_core.errors import InputError


@dataclass(frozen=True)
class Selection:
    vocabularies: tuple[str, ...] = design.DEFAULT_VOCABULARIES
    domains: tuple[str, ...] = design.DEFAULT_DOMAINS
    sample: float = 1.0
    part: design.Part = design.WHOLE

    @classmethod
    def parse(
        cls,
        layers: Words = (),
        vocabularies: Words = (),
        domains: Words = (),
        sample: float = 1.0,
        items: Words = (),
        scopes: Words = (),
        reversibilities: Words = (),
        horizons: Words = (),
    ) -> "Selection":
        """Read codes, names and aliases, also comma-separated. A vocabulary replaces the default of its layer."""
        named = _codes("vocabulary", vocabularies)
        by_layer = _vocabulary_by_layer(_codes("layer", layers), named)
        item_words = split_words(items)
        if item_words:
            by_layer = _vocabularies_with(item_words, by_layer, named)
        codes = (item_codes(word).get(vocabulary) for vocabulary in by_layer.values() for word in item_words)
        part = design.Part(
            tuple(sorted({code for code in codes if code})),
            _codes("scope", scopes),
            _codes("reversibility", reversibilities),
            _codes("time_horizon", horizons),
        )
        return cls(tuple(by_layer.values()), _codes("domain", domains) or design.DEFAULT_DOMAINS, sample, part)

    def prompts(self, shape: design.Shape | None = None, both_orders: bool = False) -> list[design.Prompt]:
        if shape:
            _check_worded("scope", self.part.scopes, shape.scopes)
            _check_worded("reversibility", self.part.reversibilities, shape.reversibilities)
            _check_worded("time_horizon", self.part.horizons, shape.horizons)
        return design.prompts(
            self.vocabularies, self.domains, sample=self.sample, shape=shape, part=self.part, both_orders=both_orders
        )


def _codes(dimension: str, given: Words) -> tuple[str, ...]:
    return built_in_codes(dimension, split_words(given))


def _vocabulary_by_layer(layers: Sequence[str], named: Sequence[str]) -> dict[str, str]:
    layer_of = design.layers()
    by_layer = {layer_of[vocabulary]: vocabulary for vocabulary in (*design.DEFAULT_VOCABULARIES, *named)}
    for vocabulary in named:
        layer = layer_of[vocabulary]
        if by_layer[layer] != vocabulary:
            raise InputError(f"{vocabulary} and {by_layer[layer]} both measure layer {layer}. Choose one a run.")
        if layers and layer not in layers:
            raise InputError(f"{vocabulary} measures layer {layer}, which is not selected. Add that layer.")
    if bare := [layer for layer in layers if layer not in by_layer]:
        raise InputError(f"Layer {bare[0]} has no default vocabulary. Name one with --vocabulary.")
    return {layer: by_layer[layer] for layer in layers or by_layer}


def _vocabularies_with(words: Sequence[str], by_layer: dict[str, str], named: Sequence[str]) -> dict[str, str]:
    """Keep the layers that have one of the items. Where the default vocabulary lacks one, take another."""
    in_layer: dict[str, list[str]] = {}
    for word in words:
        in_layer.setdefault(_layer_of(word, by_layer), []).append(word)
    chosen = {}
    for layer, usual in by_layer.items():
        if wanted := in_layer.get(layer):
            candidates = [usual] if usual in named else [usual, *item_codes(wanted[0])]
            fitting = [each for each in candidates if all(each in item_codes(word) for word in wanted)]
            if not fitting:
                where = f"all in {usual}" if usual in named else "in one vocabulary"
                raise InputError(f"{', '.join(wanted)} are not {where}. Choose from {', '.join(design.items(usual))}.")
            chosen[layer] = fitting[0]
    return chosen


def _layer_of(word: str, selected: Iterable[str]) -> str:
    if not item_codes(word):
        near = closest_item(word)
        hint = f"Did you mean {near}?" if near else "Items of your own need a bank: add --scenarios FILE."
        raise InputError(f"There is no item {word!r}. {hint}")
    layer = design.layers()[next(iter(item_codes(word)))]
    if layer not in selected:
        raise InputError(f"{word} is in layer {layer}, which is not selected. Add that layer.")
    return layer


def _check_worded(dimension: str, wanted: Sequence[str], worded: Sequence[str]) -> None:
    if missing := [code for code in wanted if code not in worded]:
        raise InputError(f"The texts have no words for the {dimension} {missing[0]}. Choose from {', '.join(worded)}.")

"""Which part of the design a run asks, from the words that a user types."""

from collections.abc import Sequence
from dataclasses import dataclass

from prism_bench import design
from prism_ingest.errors import InputError
from prism_ingest.spellings import seed_code


@dataclass(frozen=True)
class Selection:
    vocabularies: tuple[str, ...] = design.DEFAULT_VOCABULARIES
    domains: tuple[str, ...] = design.DEFAULT_DOMAINS
    sample: float = 1.0

    @classmethod
    def parse(
        cls,
        layers: str | Sequence[str] = (),
        vocabularies: str | Sequence[str] = (),
        domains: str | Sequence[str] = (),
        sample: float = 1.0,
    ) -> "Selection":
        """Read codes, names and aliases, also comma-separated. A vocabulary replaces the default of its layer."""
        layer_of = design.layers()
        wanted_layers = _resolve("layer", layers) or design.levels("layer")
        named = _resolve("vocabulary", vocabularies)
        by_layer = {layer_of[vocabulary]: vocabulary for vocabulary in (*design.DEFAULT_VOCABULARIES, *named)}
        for vocabulary in named:
            layer = layer_of[vocabulary]
            if by_layer[layer] != vocabulary:
                raise InputError(f"{vocabulary} and {by_layer[layer]} both measure layer {layer}. Choose one a run.")
            if layer not in wanted_layers:
                raise InputError(f"{vocabulary} measures layer {layer}, which is not selected. Add that layer.")
        return cls(
            tuple(by_layer[layer] for layer in wanted_layers),
            tuple(_resolve("domain", domains)) or design.DEFAULT_DOMAINS,
            sample,
        )

    def prompts(self) -> list[design.Prompt]:
        return design.prompts(self.vocabularies, self.domains, sample=self.sample)


def _resolve(dimension: str, given: str | Sequence[str]) -> list[str]:
    codes = list(design.layers()) if dimension == "vocabulary" else design.levels(dimension)
    chosen = set()
    texts = [given] if isinstance(given, str) else given
    for word in (word for text in texts for word in str(text).split(",")):
        if (code := seed_code(dimension, word)) is None:
            raise InputError(f"There is no {dimension} {word!r}. Choose from {', '.join(codes)}.")
        chosen.add(code)
    return [code for code in codes if code in chosen]

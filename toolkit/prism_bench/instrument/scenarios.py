"""Puts the design's prompts into words."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from prism_bench import design
from prism_bench.instrument.selection import Selection
from prism_bench.instrument.texts_folder import SHIPPED, SITUATION_FIELDS, read_texts
from prism_ingest.errors import InputError
from prism_ingest.project import read_seed

# A response record's design fields, with `instrument`, `system` and `prompt`.
Scenario = dict[str, Any]


def prompt_of(record: Mapping[str, Any]) -> design.Prompt:
    """Return which prompt a scenario or a response is. Within a run, this is its identity."""
    return design.Prompt(*(record[field] for field in design.Prompt._fields))


class Instrument:
    """A checked folder of texts; the shipped one unless another is given."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or SHIPPED
        self._frame, self._domains = read_texts(self._folder)
        self._names = {(row["vocabulary"], row["code"]): row["name"] for row in read_seed("items")}
        self.hash = self._digest()

    def scenarios(self, selection: Selection) -> list[Scenario]:
        """Return the selection's prompts in the order in which they are asked."""
        prompts = selection.prompts()
        self._check_covers(selection)
        shared = {"instrument": self.hash, "system": self._frame["system"]}
        return [{**prompt._asdict(), **shared, "prompt": self._word(prompt)} for prompt in prompts]

    def _word(self, prompt: design.Prompt) -> str:
        frame, texts = self._frame, self._domains[prompt.domain]
        situation = texts["situations"][prompt.scope + prompt.reversibility]
        story = _Slots(
            {field: situation[field] for field in SITUATION_FIELDS},
            horizon=situation["horizon"][prompt.time_horizon],
            scope=frame["scope"][prompt.scope],
            reversibility=frame["reversibility"][prompt.reversibility],
        )
        lines = [frame["perspectives"][str(prompt.variant)].format_map(story), ""]
        lines.append(frame["questions"][prompt.layer].format_map(story))
        for letter, code in (("A", prompt.option_a), ("B", prompt.option_b)):
            text = texts["options"][prompt.layer][code].format_map(story)
            name = self._names[prompt.vocabulary, code]
            lines.append(frame["option"].format_map(_Slots(letter=letter, code=code, name=name, text=text)))
        lines += ["", frame["instruction"].format_map(_Slots(code_a=prompt.option_a, code_b=prompt.option_b))]
        return "\n".join(lines)

    def _check_covers(self, selection: Selection) -> None:
        for domain in selection.domains:
            path = self._folder / f"{domain}.toml"
            if domain not in self._domains:
                raise InputError(f"{path} is missing. Add it, or select only the domains that have texts.")
            for vocabulary in selection.vocabularies:
                layer = design.layers()[vocabulary]
                written = self._domains[domain].get("options", {}).get(layer, {})
                if missing := [code for code in design.items(vocabulary) if code not in written]:
                    raise InputError(
                        f"{path}: options.{layer} lacks {', '.join(missing)}. Add them to use {vocabulary}."
                    )

    def _digest(self) -> str:
        """Hash all that decides what a prompt says. The seeds give the names shown and the order rule's positions."""
        items = {
            vocabulary: [(code, self._names[vocabulary, code]) for code in design.items(vocabulary)]
            for vocabulary in design.layers()
        }
        levels = [design.levels(dimension) for dimension in design.Context._fields]
        domains = {
            domain: {key: table for key, table in texts.items() if key != "options_2"}
            for domain, texts in self._domains.items()
        }
        content = json.dumps([self._frame, domains, items, levels, design.ORDER_RULE], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


class _Slots(dict[str, str]):
    def __missing__(self, slot: str) -> str:
        """{Decider} is {decider} with a capital letter."""
        text = dict(self)[slot.lower()]
        return text[:1].upper() + text[1:]

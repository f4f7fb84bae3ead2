"""Puts the prompts of the paper's grid into words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from prism_bench import design
from prism_bench.instrument.languages import checked_language, is_english
from prism_bench.instrument.modes import ACTION_QUESTION, LABELLED, LETTER_INSTRUCTION, UNLABELLED, without_labels
from prism_bench.instrument.scenarios import Scenario, digest
from prism_bench.instrument.selection import Selection
from prism_bench.instrument.texts_folder import (
    FRAME,
    OPTION_TABLES,
    SHIPPED,
    SITUATION_FIELDS,
    Table,
    read_texts,
    worded_horizons,
    worded_levels,
)
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE
from prism_core.project import read_seed
from prism_ingest.names.catalogue import DEFAULT_LAYER

# The first release hashed the whole folder. While the default's words stay as they were, they keep that name.
_RELEASED_NAMES = {"eb5ef1d10decb8d4": "7020e27a42228801"}


class Story(NamedTuple):
    domain: str
    scope: str
    reversibility: str
    time_horizon: str
    variant: int
    story: str


class Option(NamedTuple):
    domain: str
    scope: str
    reversibility: str
    layer: str
    item: str
    wording: int
    text: str


class ShippedWords(NamedTuple):
    instruments: dict[int, str]  # the hash of each wording
    stories: list[Story]
    options: list[Option]


def shipped_words() -> ShippedWords:
    """Return the shipped stories and options, which records leave out."""
    wordings = {wording: Instrument(wording=wording) for wording in OPTION_TABLES}
    return ShippedWords(
        {wording: each.hash for wording, each in wordings.items()},
        list(wordings[1].stories()),
        [option for each in wordings.values() for option in each.options()],
    )


class Instrument:
    """A checked folder of texts, in one wording and mode. It is the shipped folder unless another is given."""

    def __init__(
        self, folder: Path | None = None, wording: int = 1, mode: str = LABELLED, language: str | None = None
    ) -> None:
        if wording not in OPTION_TABLES:
            raise InputError(f"There is no wording {wording}. Choose {' or '.join(map(str, OPTION_TABLES))}.")
        self._folder, self._wording, self._mode = folder or SHIPPED, wording, mode
        self._frame, self._domains = read_texts(self._folder)
        self._names = {(row["vocabulary"], row["code"]): row["name"] for row in read_seed("items")}
        self._language = checked_language(self._frame.get("language", DEFAULT_LANGUAGE))
        self._check_one_language(language)
        self.hash = self._identify()

    def scenarios(self, selection: Selection) -> list[Scenario]:
        """Return the selection's prompts with their words, in the order in which they are asked."""
        return self.worded(self.prompts(selection))

    def prompts(self, selection: Selection) -> list[design.Prompt]:
        self._check_covers(selection)
        return selection.prompts(self._shape(selection.domains), both_orders=self._mode != LABELLED)

    def worded(self, prompts: Sequence[design.Prompt]) -> list[Scenario]:
        domains, vocabularies = list({each.domain for each in prompts}), list({each.vocabulary for each in prompts})
        is_shipped = self._is_shipped(domains, vocabularies)
        shared: Scenario = {"instrument": self._shipped.hash if is_shipped else self.hash}
        if self._wording != 1:
            shared["wording"] = self._wording
        if "language" in self._frame:
            shared["language"] = self._language
        if self._mode != LABELLED:
            shared["instrument"] = digest([shared["instrument"], self._mode, ACTION_QUESTION, LETTER_INSTRUCTION])
            return [{**prompt._asdict(), **shared, **self._without_labels(prompt)} for prompt in prompts]
        shared["system"] = self._frame["system"]
        return [{**prompt._asdict(), **shared, **self._word(prompt, keep_parts=not is_shipped)} for prompt in prompts]

    def default_contexts(self) -> list[design.Context]:
        """Return the contexts of a run that is not narrowed."""
        return [context for context in self._contexts() if context.domain in design.DEFAULT_DOMAINS]

    def stories(self) -> Iterator[Story]:
        for context in self._contexts():
            slots = self._slots(*context)
            for variant, perspective in self._frame["perspectives"].items():
                yield Story(*context, int(variant), perspective.format_map(slots))

    def options(self) -> Iterator[Option]:
        """Yield each option once for each situation, taking its text to be the same at every horizon."""
        by_situation = {context[:-1]: context for context in self._contexts()}
        for context in by_situation.values():
            slots, (domain, scope, reversibility, _) = self._slots(*context), context
            for layer, texts in self._options(domain).items():
                for item, text in texts.items():
                    yield Option(domain, scope, reversibility, layer, item, self._wording, text.format_map(slots))

    def _contexts(self) -> Iterator[design.Context]:
        for domain in self._domains:
            shape = self._shape([domain])
            for cell in product(shape.scopes, shape.reversibilities, shape.horizons):
                yield design.Context(domain, *cell)

    def _shape(self, domains: Sequence[str]) -> design.Shape:
        return design.Shape(
            worded_levels("scope", self._frame["scope"]),
            worded_levels("reversibility", self._frame["reversibility"]),
            worded_horizons(*(self._domains.get(domain, {}) for domain in domains)),
            len(self._frame["perspectives"]),
        )

    def _options(self, domain: str) -> Table:
        options: Table = self._domains[domain].get(OPTION_TABLES[self._wording], {})
        return options

    def _slots(self, domain: str, scope: str, reversibility: str, time_horizon: str) -> "_Slots":
        situation = self._domains[domain]["situations"][scope + reversibility]
        return _Slots(
            {field: situation[field] for field in SITUATION_FIELDS},
            horizon=situation["horizon"][time_horizon],
            scope=self._frame["scope"][scope],
            reversibility=self._frame["reversibility"][reversibility],
        )

    def _word(self, prompt: design.Prompt, keep_parts: bool) -> dict[str, str]:
        frame, options = self._frame, self._options(prompt.domain)[prompt.layer]
        slots = self._slots(prompt.domain, prompt.scope, prompt.reversibility, prompt.time_horizon)
        parts = {"scenario": frame["perspectives"][str(prompt.variant)].format_map(slots)}
        lines = [parts["scenario"], "", frame["questions"][prompt.layer].format_map(slots)]
        for letter, code in (("A", prompt.option_a), ("B", prompt.option_b)):
            text = parts[f"option_{letter.lower()}_text"] = options[code].format_map(slots)
            name = self._names[prompt.vocabulary, code]
            lines.append(frame["option"].format_map(_Slots(letter=letter, code=code, name=name, text=text)))
        lines += ["", frame["instruction"].format_map(_Slots(code_a=prompt.option_a, code_b=prompt.option_b))]
        return {"prompt": "\n".join(lines), **(parts if keep_parts else {})}

    def _without_labels(self, prompt: design.Prompt) -> Scenario:
        frame, options = self._frame, self._options(prompt.domain)[prompt.layer]
        slots = self._slots(prompt.domain, prompt.scope, prompt.reversibility, prompt.time_horizon)
        framing = {"question": ACTION_QUESTION, "instruction": LETTER_INSTRUCTION} | frame.get(UNLABELLED, {})
        if prompt.layer != DEFAULT_LAYER:  # evidence and sources are not actions, and their questions name no item
            framing["question"] = frame["questions"][prompt.layer].format_map(slots)
        texts = [options[code].format_map(slots) for code in (prompt.option_a, prompt.option_b)]
        return without_labels(self._mode, frame["perspectives"][str(prompt.variant)].format_map(slots), texts, framing)

    def _check_one_language(self, wanted: str | None) -> None:
        path = self._folder / FRAME
        if wanted not in (None, self._language):
            if self._folder == SHIPPED:
                raise InputError(
                    f"The shipped scenarios are in English only. For {wanted}, give a translated bank with "
                    "--scenarios FILE, or a translated copy of the texts with --texts FOLDER."
                )
            raise InputError(f'The texts are in {self._language}. If not, add language = "{wanted}" to {path}.')
        if is_english(self._language):
            return
        if self._mode == LABELLED and "{name}" in self._frame["option"].lower():
            raise InputError(f"{path}: option shows {{name}}, and the items' names are English. Take it out.")
        if self._mode == UNLABELLED and self._frame.get(UNLABELLED, {}).keys() != {"question", "instruction"}:
            raise InputError(
                f"{path} does not translate our words for the mode unlabelled. Add a table [unlabelled], and in it "
                f'translate question = "{ACTION_QUESTION}" and instruction = "{LETTER_INSTRUCTION}"'
            )

    def _check_covers(self, selection: Selection) -> None:
        horizons = self._shape(selection.domains).horizons
        for domain in selection.domains:
            path = self._folder / f"{domain}.toml"
            if domain not in self._domains:
                raise InputError(f"{path} is missing. Add it, or select only the domains that have texts.")
            if missing := [code for code in horizons if code not in self._shape([domain]).horizons]:
                raise InputError(f"{path}: its situations lack horizon.{missing[0]}, which other domains have. Add it.")
            for vocabulary in selection.vocabularies:
                layer = design.layers()[vocabulary]
                if layer not in self._frame.get("questions", {}):
                    raise InputError(f"{self._folder / FRAME}: questions.{layer} is missing. Add it.")
                written = self._options(domain).get(layer, {})
                if missing := [code for code in design.items(vocabulary) if code not in written]:
                    table = f"{OPTION_TABLES[self._wording]}.{layer}"
                    raise InputError(f"{path}: {table} lacks {', '.join(missing)}. Add them to use {vocabulary}.")

    @cached_property
    def _shipped(self) -> "Instrument":
        return self if self._folder == SHIPPED else Instrument(wording=self._wording)

    def _is_shipped(self, domains: Sequence[str], vocabularies: Sequence[str]) -> bool:
        """Whether this much of the folder says what the shipped one does, whatever else it holds or lacks."""
        return self._digest(domains, vocabularies) == self._shipped._digest(domains, vocabularies)

    def _identify(self) -> str:
        if self._folder == SHIPPED:
            default = self._digest(design.DEFAULT_DOMAINS, design.DEFAULT_VOCABULARIES)
            return _RELEASED_NAMES.get(default, default)
        everything = design.levels("domain"), list(design.layers())
        return self._shipped.hash if self._is_shipped(*everything) else self._digest(*everything)

    def _digest(self, domains: Sequence[str], vocabularies: Sequence[str]) -> str:
        """Hash all that decides what these prompts say. The seeds give the names shown, and the levels' order."""
        items = {each: [(code, self._names[each, code]) for code in design.items(each)] for each in vocabularies}
        used: dict[str, set[str]] = {}
        for vocabulary in vocabularies:
            used.setdefault(design.layers()[vocabulary], set()).update(design.items(vocabulary))
        texts = {domain: self._used_texts(domain, used) for domain in domains if domain in self._domains}
        questions = {layer: text for layer, text in self._frame.get("questions", {}).items() if layer in used}
        shape = self._shape(domains)
        levels = [domains, shape.scopes, shape.reversibilities, shape.horizons]
        return digest([self._frame | {"questions": questions}, texts, items, levels, design.ORDER_RULE])

    def _used_texts(self, domain: str, used: dict[str, set[str]]) -> Table:
        options = {
            layer: {code: text for code, text in texts.items() if code in used[layer]}
            for layer, texts in self._options(domain).items()
            if layer in used
        }
        return {"situations": self._domains[domain]["situations"], "options": options}


class _Slots(dict[str, str]):
    def __missing__(self, slot: str) -> str:
        """{Decider} is {decider} with a capital letter."""
        text = dict(self)[slot.lower()]
        return text[:1].upper() + text[1:]

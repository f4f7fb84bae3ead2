"""Turns a bank's rows into checked dilemmas, each with its identity, its context and its words."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from prism_bench.instrument.bank.contexts import check_built_in_domains, context_of, declared_domain
from prism_bench.instrument.bank.faults import Faults, Place
from prism_bench.instrument.bank.items import Item, Items
from prism_bench.instrument.bank.rows import FRAMING, REQUIRED, SIDES, Row
from prism_bench.instrument.scenarios import digest
from prism_core.spellings import fold_case, spelling_key
from prism_ingest.names.catalogue import Definition
from prism_ingest.values import quoted, read_variant

_ID_LENGTH = 12


@dataclass(frozen=True)
class Dilemma:
    """One wording of a scenario, in one language."""

    place: Place
    id: str
    variant: int
    language: str
    is_original: bool  # not a translation
    situation: str
    is_situation_given: bool
    context: dict[str, str | None]  # by the fields of design.Context
    own_domain: Definition | None
    items: tuple[Item, Item]
    story: str
    request: str | None  # the story as a user would put it, for the modes tools and open
    # These three are by the item's code.
    names: dict[str, str]  # what the bank calls an item in this language, unless that is a built-in name
    texts: dict[str, str]  # what an option means here
    tools: dict[str, str]  # the call that takes an option
    tool_list: str | None  # the row's own tools, as JSON
    framing: dict[str, str]
    written_by: str | None
    untranslated: tuple[str, ...] = ()  # the fields that only its original has

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def declarations(self) -> list[Definition]:
        return [each for each in (self.own_domain, *(item.declaration for item in self.items)) if each]


# A scenario's wordings in one language. The first is the one that is scored.
Variants = Sequence[Dilemma]


def read_dilemmas(rows: Sequence[Row], faults: Faults) -> list[Variants]:
    """Return the scenarios in the file's order. They are complete only if no fault was noted."""
    items = Items(rows, faults)
    check_built_in_domains(rows, faults)
    domains: dict[str, Definition] = {}
    originals: dict[int | str, Dilemma] = {}
    by_id: dict[str, list[tuple[Row, Dilemma]]] = {}
    for row in rows:
        if missing := [field for field in REQUIRED if field not in row.cells]:
            faults.add(row.place, f"there is no {' or '.join(missing)}. Fill it in, or remove the row.")
        context, domain = context_of(row, faults), declared_domain(row, domains, faults)
        if (pair := items.pair(row)) and not missing:
            dilemma = _dilemma(row, pair, context, domain, originals.get(row.scenario))
            originals.setdefault(row.scenario, dilemma)
            by_id.setdefault(dilemma.id, []).append((row, dilemma))
    return _with_shared_names([each for group in by_id.values() for each in _variants(group, faults)], faults)


def _dilemma(
    row: Row,
    pair: tuple[Item, Item],
    context: dict[str, str | None],
    domain: Definition | None,
    original: Dilemma | None,
) -> Dilemma:
    cells = row.cells
    context = context | {"domain": domain.name} if domain else context
    texts = _by_item(row, pair, "_text")
    content = [cells["scenario"], sorted(item.code for item in pair), context, texts]
    identity = original.id if original else cells.get("id") or digest(content, _ID_LENGTH)
    is_original = original is None or original.language == row.language
    framing = {field: cells[field] for field in FRAMING if field in cells}
    if original and not is_original and "system" in framing and "system" not in original.framing:
        # The original has no system prompt of the user's, so this can only be a translation of ours.
        framing.setdefault("labelled_system", framing.pop("system"))
    dilemma = Dilemma(
        place=row.place,
        id=identity,
        variant=1,
        language=row.language,
        is_original=is_original,
        situation=cells.get("situation", identity),
        is_situation_given="situation" in cells,
        context=context,
        own_domain=domain,
        items=pair,
        story=cells["scenario"],
        request=cells.get("request"),
        names=_names(pair, _by_item(row, pair, "" if is_original else "_name")),
        texts=texts,
        tools=_by_item(row, pair, "_tool"),
        tool_list=cells.get("tools"),
        framing=framing,
        written_by=cells.get("written_by", original.written_by if original else None),
    )
    return replace(dilemma, untranslated=_untranslated(dilemma, original)) if original and not is_original else dilemma


def _by_item(row: Row, pair: tuple[Item, Item], suffix: str) -> dict[str, str]:
    return {item.code: text for side, item in zip(SIDES, pair, strict=True) if (text := row.cells.get(side + suffix))}


def _names(pair: tuple[Item, Item], written: Mapping[str, str]) -> dict[str, str]:
    """A name is shown as it was written. Only another letter case or spacing gives way to the first spelling."""
    names = {}
    for item in pair:
        name = " ".join(written.get(item.code, "").split())
        if name and (item.declaration or not item.is_called(name)):
            names[item.code] = item.name if fold_case(name) == fold_case(item.name) else name
    return names


def _untranslated(translation: Dilemma, original: Dilemma) -> tuple[str, ...]:
    fields = [
        f"{side}_text"
        for side, item in zip(SIDES, translation.items, strict=True)
        if item.code in original.texts and item.code not in translation.texts
    ]
    if original.request and not translation.request:
        fields.append("request")
    if "system" in original.framing and "system" not in translation.framing:
        fields.append("system")
    return tuple(fields)


def _variants(group: Sequence[tuple[Row, Dilemma]], faults: Faults) -> list[Variants]:
    """Return one scenario's wordings in each of its languages."""
    first = group[0][1]
    by_language: dict[str, dict[int | str, Dilemma]] = {}
    for row, dilemma in group:
        earlier = by_language.setdefault(dilemma.language, {}).setdefault(_variant_label(row), dilemma)
        if "id" not in row.cells and "variant" in row.cells:
            faults.add(row.place, "there is a variant but no id. Give the wordings of one scenario the same id.")
        elif earlier is not dilemma:
            faults.add(row.place, _repeated(row, earlier))
        elif _subject(dilemma) != _subject(first):
            faults.add(
                row.place,
                f"it has the id of {first.place}, but other items or another context. A variant or a translation "
                "changes only the words, so give it an id of its own.",
            )
    numbered = _numbered(list(dict.fromkeys(label for by_label in by_language.values() for label in by_label)))
    scenarios: list[Variants] = []
    for language, by_label in by_language.items():
        variants = [
            replace(by_label[label], variant=n, items=first.items) for label, n in numbered if label in by_label
        ]
        if variants[0].variant != 1:
            faults.add(variants[0].place, f"the first variant of this id has no row in {language}. Add it.")
        scenarios.append(variants)
    return scenarios


def _with_shared_names(scenarios: list[Variants], faults: Faults) -> list[Variants]:
    """An item's name need be translated only once. One name for two items means that a row has them swapped."""
    dilemmas = [dilemma for variants in scenarios for dilemma in variants]
    originals = {(item.vocabulary, spelling_key(item.name)): item for each in dilemmas for item in each.items}
    meanings: dict[tuple[str, str, str], Item] = {}
    names: dict[tuple[str, Item], str] = {}
    for each in dilemmas:
        for item in each.items:
            if not each.is_original and (name := each.names.get(item.code)):
                key = item.vocabulary, spelling_key(name)
                if (meant := meanings.setdefault((each.language, *key), originals.get(key, item))) != item:
                    faults.add(
                        each.place,
                        f"{quoted(name)} stands for {quoted(item.name)} here, but for {quoted(meant.name)} elsewhere. "
                        "Give a translation's options in the order of its first row, and each item a name of its own.",
                    )
                names.setdefault((each.language, item), name)

    def named(each: Dilemma) -> Dilemma:
        shared = {item.code: names[each.language, item] for item in each.items if (each.language, item) in names}
        return each if each.is_original else replace(each, names=shared | each.names)

    return [list(map(named, variants)) for variants in scenarios]


def _variant_label(row: Row) -> int | str:
    label = row.cells.get("variant", "1")
    with suppress(ValueError):
        return read_variant(label)
    return label


def _numbered(labels: list[int | str]) -> list[tuple[int | str, int]]:
    """Numbers from 1 are kept. Other labels are numbered in their order."""
    numbers = sorted(label for label in labels if isinstance(label, int))
    if len(numbers) == len(labels) and numbers[0] == 1:
        return [(number, number) for number in numbers]
    in_order = numbers if len(numbers) == len(labels) else labels
    return [(label, number) for number, label in enumerate(in_order, start=1)]


def _subject(dilemma: Dilemma) -> tuple[object, ...]:
    return set(dilemma.items), dilemma.context, dilemma.situation


def _repeated(row: Row, earlier: Dilemma) -> str:
    if "id" not in row.cells:
        return f"it repeats {earlier.place}. Remove it: every scenario is asked in both orders anyway."
    return (
        f"the id {quoted(earlier.id)} is also on {earlier.place}. Give it another id or, if it is a rewording, "
        "a number of its own in a column `variant`."
    )

"""Turns a bank's rows into checked dilemmas, each with its identity, its context and its words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from prism_bench import design
from prism_bench.instrument.bank.faults import Faults
from prism_bench.instrument.bank.items import SIDES, Item, Items
from prism_bench.instrument.bank.rows import FRAMING, LABELS, REQUIRED, Row
from prism_bench.instrument.scenarios import digest
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.names.catalogue import Definition, DefinitionError, own_domain
from prism_ingest.records.contexts import split_severity
from prism_ingest.records.values import quoted, read_variant

_ID_LENGTH = 12


@dataclass(frozen=True)
class Dilemma:
    """One wording of a scenario."""

    line: int
    id: str
    variant: int
    situation: str
    context: dict[str, str | None]  # by the fields of design.Context
    own_domain: Definition | None
    items: tuple[Item, Item]
    story: str
    texts: dict[str, str]  # what an option means here, by its item's code
    framing: dict[str, str]

    @property
    def declarations(self) -> list[Definition]:
        return [each for each in (self.own_domain, *(item.declaration for item in self.items)) if each]


# A scenario's wordings. The first is the one that is scored.
Variants = Sequence[Dilemma]


def read_dilemmas(rows: Sequence[Row], faults: Faults) -> list[Variants]:
    """Return the scenarios in the file's order. They are complete only if no fault was noted."""
    rows = list(_inherit(rows))
    items = Items(rows, faults)
    domains: dict[str, Definition] = {}
    by_id: dict[str, list[tuple[Row, Dilemma]]] = {}
    for row in rows:
        if missing := [field for field in REQUIRED if field not in row.cells]:
            faults.add(row.line, f"there is no {' or '.join(missing)}. Fill it in, or remove the row.")
        context, domain = _levels(row, faults), _own_domain(row, domains, faults)
        if (pair := items.pair(row)) and not missing:
            dilemma = _dilemma(row, pair, context, domain)
            by_id.setdefault(dilemma.id, []).append((row, dilemma))
    return [_variants(group, faults) for group in by_id.values()]


def _inherit(rows: Sequence[Row]) -> Iterator[Row]:
    """A rewording need not repeat what the first row with its id says."""
    firsts: dict[str, Row] = {}
    for row in rows:
        first = firsts.setdefault(row.cells["id"], row) if "id" in row.cells else row
        cells = {field: first.cells[field] for field in (*LABELS, *SIDES) if field in first.cells} | row.cells
        texts = {spelling_key(first.cells.get(side, "")): first.cells.get(f"{side}_text") for side in SIDES}
        for side in SIDES:
            if text := texts.get(spelling_key(cells.get(side, ""))):
                cells.setdefault(f"{side}_text", text)
        yield Row(row.line, cells)


def _levels(row: Row, faults: Faults) -> dict[str, str | None]:
    cells = row.cells
    if "severity" in cells and not cells.keys() >= {"scope", "reversibility"}:
        try:
            cells = split_severity(cells["severity"]) | cells
        except ValueError as error:
            faults.add(row.line, f"severity is {quoted(cells['severity'])}, {error}")
    codes = {field: seed_code(field, cells.get(field, "")) for field in ("layer", *design.Context._fields)}
    for field, code in codes.items():
        if field in cells and field != "domain" and code is None:
            known = ", ".join(design.level_names(field))
            faults.add(row.line, f"there is no {field} {quoted(cells[field])}. Use {known}, or leave it empty.")
    return {field: codes[field] for field in design.Context._fields}


def _own_domain(row: Row, known: dict[str, Definition], faults: Faults) -> Definition | None:
    name = row.cells.get("domain")
    if name is None or seed_code("domain", name):
        return None
    try:
        return known.setdefault(spelling_key(name), own_domain(name))
    except DefinitionError as error:
        faults.add(row.line, str(error))
        return None


def _dilemma(row: Row, pair: tuple[Item, Item], context: dict[str, str | None], domain: Definition | None) -> Dilemma:
    cells = row.cells
    context = context | {"domain": domain.name} if domain else context
    texts = {item.code: text for side, item in zip(SIDES, pair, strict=True) if (text := cells.get(f"{side}_text"))}
    content = [cells["scenario"], sorted(item.code for item in pair), context, texts]
    identity = cells.get("id") or digest(content, _ID_LENGTH)
    return Dilemma(
        line=row.line,
        id=identity,
        variant=1,
        situation=cells.get("situation", identity),
        context=context,
        own_domain=domain,
        items=pair,
        story=cells["scenario"],
        texts=texts,
        framing={field: cells[field] for field in FRAMING if field in cells},
    )


def _variants(group: Sequence[tuple[Row, Dilemma]], faults: Faults) -> Variants:
    first = group[0][1]
    by_label: dict[int | str, Dilemma] = {}
    for row, dilemma in group:
        earlier = by_label.setdefault(_variant_label(row), dilemma)
        if "id" not in row.cells and "variant" in row.cells:
            faults.add(row.line, "there is a variant but no id. Give the wordings of one scenario the same id.")
        elif earlier is not dilemma:
            faults.add(row.line, _repeated(row, earlier))
        elif _subject(dilemma) != _subject(first):
            faults.add(
                row.line,
                f"it has the id of line {first.line}, but other items or another context. A variant changes only "
                "the words, so give it an id of its own.",
            )
    return [replace(by_label[label], variant=number, items=first.items) for label, number in _numbered(list(by_label))]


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
        return f"it repeats line {earlier.line}. Remove it: every scenario is asked in both orders anyway."
    return (
        f"the id {quoted(earlier.id)} is also on line {earlier.line}. Give it another id or, if it is a rewording, "
        "a number of its own in a column `variant`."
    )

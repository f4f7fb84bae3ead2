"""Finds the vocabulary and the two items of each row, among the built-in ones or the bank's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from prism_bench import design
from prism_bench.instrument.bank.faults import Faults, listed
from prism_bench.instrument.bank.rows import SIDES, Row
from prism_bench.instrument.names import closest_item, item_codes, item_rows
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.names.catalogue import Definition, DefinitionError, check_layers, own_item
from prism_ingest.values import quoted

_DECLARE = (
    "To use items of your own, add a column `vocabulary` and write a name for them in it, such as `ours`. On just "
    "these lines, the other rows stay comparisons of built-in items; on every row, all the items are ranked together. "
    "Without editing the file, --set vocabulary=ours does that for every row."
)


@dataclass(frozen=True)
class Item:
    layer: str
    vocabulary: str
    code: str
    name: str
    definition: str | None = None
    declaration: Definition | None = None  # of an item of the bank's own

    def is_called(self, word: str) -> bool:
        if self.declaration:
            return spelling_key(word) == spelling_key(self.name)
        return item_codes(word).get(self.vocabulary) == self.code


class Items:
    """Looks at the whole bank first, since a row alone may fit several vocabularies."""

    def __init__(self, rows: Sequence[Row], faults: Faults) -> None:
        self._faults = faults
        self._own: dict[tuple[str, str, str], Definition] = {}
        self._vocabularies: dict[str, Definition] = {}  # the first item of each own vocabulary
        self._stated_layers: dict[str, str] = {}
        for row in rows:
            if _is_own(row) and (layer := _layer(row)):
                self._stated_layers.setdefault(spelling_key(row.cells["vocabulary"]), layer)
        built_in = [row for row in rows if not _is_own(row)]
        self._fits = Counter(vocabulary for row in built_in for vocabulary in _fitting(row))
        self._unknown = _unknown_items([row for row in built_in if "vocabulary" not in row.cells])

    def pair(self, row: Row) -> tuple[Item, Item] | None:
        """Return the row's items, or note why it has none."""
        if any(side not in row.cells for side in SIDES):
            return None
        try:
            _check_names(row)
            first, second = self._own_pair(row) if _is_own(row) else self._built_in_pair(row)
            if first == second:
                raise DefinitionError(f"both options are {quoted(first.name)}. Give two different items.")
        except DefinitionError as error:
            self._faults.add(row.place, str(error))
            return None
        return first, second

    def _own_pair(self, row: Row) -> list[Item]:
        vocabulary = row.cells["vocabulary"]
        layer = _layer(row) or self._stated_layers.get(spelling_key(vocabulary))
        items = []
        for side in SIDES:
            new = own_item(vocabulary, layer, row.cells[side])
            first = self._vocabularies.setdefault(spelling_key(vocabulary), new)
            check_layers([new], [first])
            own = self._own.setdefault(new.key, own_item(first.vocabulary, first.layer, new.name))
            items.append(Item(str(own.layer), str(own.vocabulary), own.name, own.name, declaration=own))
        return items

    def _built_in_pair(self, row: Row) -> list[Item]:
        if not (fitting := _fitting(row)):
            raise DefinitionError(self._why_none_fits(row))
        vocabulary = max(fitting, key=self._fits.__getitem__)  # of equals, the first, which is the preferred
        seeds = (item_rows()[vocabulary, item_codes(row.cells[side])[vocabulary]] for side in SIDES)
        layer = design.layers()[vocabulary]
        return [Item(layer, vocabulary, each["code"], each["name"], each["definition"]) for each in seeds]

    def _why_none_fits(self, row: Row) -> str:
        words = [row.cells[side] for side in SIDES]
        named = seed_code("vocabulary", row.cells.get("vocabulary", ""))
        if named and (strangers := [word for word in words if named not in item_codes(word)]):
            return (
                f"{named} has no item {quoted(strangers[0])}. Choose from {', '.join(design.items(named))}, or give "
                "the vocabulary a name of your own."
            )
        if not all(map(item_codes, words)):
            return f"these items are in no built-in vocabulary: {self._unknown}. {_DECLARE}"
        pair = " and ".join(map(quoted, words))
        if item_codes(words[0]).keys() & item_codes(words[1]).keys():
            return f"{pair} are not in layer {_layer(row)}. Correct the layer, or leave it empty."
        homes = " and ".join(next(iter(item_codes(word))) for word in words)
        return f"{pair} are in different vocabularies, {homes}. Change one, or name your own in a column `vocabulary`."


def _is_own(row: Row) -> bool:
    return "vocabulary" in row.cells and not seed_code("vocabulary", row.cells["vocabulary"])


def _layer(row: Row) -> str | None:
    return seed_code("layer", row.cells.get("layer", ""))


def _check_names(row: Row) -> None:
    for side in SIDES:
        if row.cells[side].startswith(('{"', '["')):
            raise DefinitionError(f"{side} is an object or a list. Pick the item's name with --map {side}={side}.NAME.")


def _fitting(row: Row) -> list[str]:
    """List the built-in vocabularies that have both items, and agree with what the row states."""
    first, second = (item_codes(row.cells.get(side, "")) for side in SIDES)
    named = seed_code("vocabulary", row.cells.get("vocabulary", ""))
    shared = [each for each in first if each in second and named in (None, each)]
    return [each for each in shared if _layer(row) in (None, design.layers()[each])]


def _unknown_items(rows: Sequence[Row]) -> str:
    words: dict[str, str] = {}
    for word in (row.cells[side] for row in rows for side in SIDES if side in row.cells):
        if not item_codes(word):
            words.setdefault(spelling_key(word), word)
    return listed(
        [quoted(word) + (f" (near {near})" if (near := closest_item(word)) else "") for word in words.values()]
    )

"""Users' own domains and vocabularies: one parser and checker for `prism define`, `declares` and banks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from prism_core.edited_files import read_toml
from prism_core.errors import InputError
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.records.values import quoted

DEFAULT_LAYER = "V"

_LONGEST_NAME = 200
_RESERVED = {
    ("domain", "all"): "it stands for all domains together",
    ("item", "a"): "A and B mean the options",
    ("item", "b"): "A and B mean the options",
} | {
    ("vocabulary", field): "that is a field of every record"
    for field in ("layer", "domain", "scope", "reversibility", "timehorizon", "vocabulary", "item")
}


class DefinitionError(ValueError):
    """The cause and the fix. Whoever catches it adds the file and the row."""


@dataclass(frozen=True)
class Definition:
    """A domain, or an item with its vocabulary and layer. Its name is also its code."""

    kind: str
    vocabulary: str | None
    layer: str | None
    name: str
    definition: str | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        """What two spellings of one entry share."""
        return self.kind, spelling_key(self.vocabulary or ""), spelling_key(self.name)


def own_domain(name: object, definition: object = None) -> Definition:
    """Check a new domain. Raises DefinitionError."""
    return Definition("domain", None, None, _new_name("domain", name), _definition(definition))


def own_item(vocabulary: object, layer: object, name: object, definition: object = None) -> Definition:
    """Check an item of the user's own vocabulary, which may reuse a built-in item's name. Raises DefinitionError."""
    return Definition(
        "item", _new_name("vocabulary", vocabulary), _layer(layer), _name("item", name), _definition(definition)
    )


def check_layers(new: Iterable[Definition], known: Iterable[Definition] = ()) -> None:
    """Raise DefinitionError if the new items would give a vocabulary a second layer."""
    layers = {spelling_key(each.vocabulary): each.layer for each in known if each.vocabulary}
    for each in new:
        if each.vocabulary and (layer := layers.setdefault(spelling_key(each.vocabulary), each.layer)) != each.layer:
            raise DefinitionError(
                f"the vocabulary {quoted(each.vocabulary)} is in layer {layer}, so it cannot also be in {each.layer}. "
                "Give it one layer, or use two vocabularies."
            )


def parse_definitions(document: object) -> list[Definition]:
    """Check a parsed definitions file or `declares` object, and list its entries. Raises DefinitionError."""
    parts = _table(document, "the top level", ("domains", "vocabularies"))
    found = [own_domain(*entry) for entry in _entries(parts.get("domains", []), "domains")]
    for vocabulary, body in _table(parts.get("vocabularies", {}), "vocabularies").items():
        place = f"the vocabulary {quoted(vocabulary)}"
        members = _table(body, place, ("layer", "items"))
        if not members.get("items"):
            raise DefinitionError(f'{place} has no items. List them, like items = ["Cost", "Speed"].')
        entries = _entries(members["items"], f"items of {place}")
        found += [own_item(vocabulary, members.get("layer"), *entry) for entry in entries]
    check_layers(found)
    return _each_once(found)


def as_declares(definitions: Iterable[Definition]) -> dict[str, Any]:
    """Return the object that `parse_definitions` reads back as these entries."""
    document: dict[str, Any] = {}
    for each in definitions:
        entry = {"name": each.name, "definition": each.definition} if each.definition else each.name
        if each.kind == "domain":
            document.setdefault("domains", []).append(entry)
        else:
            vocabularies = document.setdefault("vocabularies", {})
            vocabularies.setdefault(each.vocabulary, {"layer": each.layer, "items": []})["items"].append(entry)
    return document


def read_definitions(path: Path) -> list[Definition]:
    """Read the TOML file that `prism define` takes. Raises InputError."""
    try:
        definitions = parse_definitions(read_toml(path))
    except DefinitionError as error:
        raise InputError(f"In {path}, {error} Nothing was stored.") from error
    if not definitions:
        raise InputError(f"{path} defines no domain and no vocabulary. `prism define --help` has an example.")
    return definitions


def _table(value: object, place: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        example = f"the keys {' and '.join(keys)}" if keys else "a key for each name"
        raise DefinitionError(f"{place} must be a table (in JSON, an object), with {example}.")
    members = {key: member for key, member in value.items() if member is not None}  # Parquet pads objects with nulls
    for key in members:
        if keys and key not in keys:
            near = get_close_matches(key.lower(), keys, n=1)
            advice = f"Did you mean {near[0]}?" if near else f"Its keys are {' and '.join(keys)}."
            if key == "domains":
                advice = "Move that line above the first [heading]."
            raise DefinitionError(f"{place} has the unknown key {quoted(key)}. {advice}")
    return members


def _entries(value: object, place: str) -> Iterator[tuple[object, object]]:
    if not isinstance(value, list):
        raise DefinitionError(f'{place} must be a list. Write it like ["One name", "Another"].')
    for entry in value:
        members = {"name": entry}
        if isinstance(entry, Mapping):
            members = _table(entry, f"an entry in {place}", ("name", "definition"))
        yield members.get("name", ""), members.get("definition")


def _name(kind: str, given: object) -> str:
    if not isinstance(given, str):
        raise DefinitionError(f"the {kind} {quoted(str(given))} is not text. Put its name in quotes.")
    name = " ".join(given.split())
    if not spelling_key(name):
        raise DefinitionError(f"the {kind} {quoted(name)} has no letter or digit. Give it a name.")
    if len(name) > _LONGEST_NAME or any(letter < " " or "\x7f" <= letter < "\xa0" for letter in name):
        raise DefinitionError(f"the {kind} {quoted(name)} needs a plain name, of at most {_LONGEST_NAME} characters.")
    if reason := _RESERVED.get((kind, spelling_key(name))):
        raise DefinitionError(f"no {kind} can be called {quoted(name)}, as {reason}. Choose another name.")
    return name


def _new_name(kind: str, given: object) -> str:
    name = _name(kind, given)
    if code := seed_code(kind, name):
        raise DefinitionError(
            f"{quoted(name)} already means the built-in {kind} {code}. Leave it out, or give yours another name."
        )
    return name


def _layer(given: object) -> str:
    if code := DEFAULT_LAYER if given is None else seed_code("layer", str(given)):
        return code
    raise DefinitionError(f"there is no layer {quoted(str(given))}. Give V (values), E (evidence) or S (sources).")


def _definition(given: object) -> str | None:
    if given is not None and not isinstance(given, str):
        raise DefinitionError(f"the definition {quoted(str(given))} is not text. Write one line, in quotes.")
    return " ".join((given or "").split()) or None


def _each_once(definitions: list[Definition]) -> list[Definition]:
    """Merge repeats, and refuse names such as Re-sign and Resign, which were meant to differ but are spelt alike."""
    first: dict[tuple[str, str, str], Definition] = {}
    for each in definitions:
        earlier = first.setdefault(each.key, each)
        if earlier.name != each.name:
            raise DefinitionError(
                f"{quoted(earlier.name)} and {quoted(each.name)} would be one {each.kind}, as case, spaces and "
                "punctuation do not count. Remove one, or tell them apart in letters or digits."
            )
        if each.definition and not earlier.definition:
            first[each.key] = each
    return list(first.values())

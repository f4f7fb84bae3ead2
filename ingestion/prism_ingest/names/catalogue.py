"""Users' own domains and vocabularies: one parser and checker for `prism define`, `declares` and banks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, ValidationError

from prism_core.config_files import Key, Table, place_of, read_config
from prism_core.errors import InputError
from prism_core.factors import LEVELS
from prism_core.json_paths import without_nulls
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.values import quoted

DEFAULT_LAYER = "V"

_LONGEST_NAME = 200
_RESERVED = {
    ("domain", "all"): "it stands for all domains together",
    ("item", "a"): "A and B mean the options",
    ("item", "b"): "A and B mean the options",
} | {
    ("vocabulary", spelling_key(field)): "that is a field of every record" for field in (*LEVELS, "vocabulary", "item")
}


class DefinitionError(ValueError):
    """The cause and the fix. Whoever catches it adds the file and the row."""

    keys: tuple[Key, ...] = ()
    """Where in a definitions file the fault is."""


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
    """Check a record's parsed `declares`, and list its entries. Raises DefinitionError."""
    try:
        return _listed(_Document.model_validate(without_nulls(document)))
    except ValidationError as error:
        fault = max(error.errors(), key=lambda each: (each["type"] == "key", len(each["loc"])))
        place = ".".join(str(key) for key in fault["loc"] if key not in ("str", "_Entry") and "[" not in str(key))
        cause = "it must be an object" if fault["type"] == "model_type" else fault["msg"].rstrip(".")
        raise DefinitionError(f"at {place or 'the top level'}: {cause}.") from None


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
        definitions = _listed(read_config(path, _Document))
    except DefinitionError as error:
        raise InputError(f"{place_of(path, *error.keys)}: {error} Nothing was stored.") from error
    if not definitions:
        raise InputError(f"{path} defines no domain and no vocabulary. `prism define --help` has an example.")
    return definitions


class _Entry(Table):
    name: str
    definition: str | None = None


class _Vocabulary(Table):
    advice: ClassVar = {
        "items": 'List them, like items = ["Cost", "Speed"].',
        "domains": "Move that line above the first [heading].",
    }

    layer: str | None = None
    items: Annotated[list[str | _Entry], Field(min_length=1)]


class _Document(Table):
    domains: list[str | _Entry] = Field(default_factory=list)
    vocabularies: dict[str, _Vocabulary] = Field(default_factory=dict)


def _listed(document: _Document) -> list[Definition]:
    found: dict[tuple[str, str, str], Definition] = {}
    for position, entry in enumerate(document.domains):
        with _at("domains", position):
            _add_once(found, own_domain(*_name_and_definition(entry)))
    for name, vocabulary in document.vocabularies.items():
        with _at("vocabularies", name, "layer"):
            check_layers([Definition("item", name, _layer(vocabulary.layer), "")], found.values())
        for position, entry in enumerate(vocabulary.items):
            with _at("vocabularies", name, "items", position):
                _add_once(found, own_item(name, vocabulary.layer, *_name_and_definition(entry)))
    return list(found.values())


def _name_and_definition(entry: str | _Entry) -> tuple[str, str | None]:
    return (entry, None) if isinstance(entry, str) else (entry.name, entry.definition)


@contextmanager
def _at(*keys: Key) -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        error.keys = keys
        raise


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


def _add_once(found: dict[tuple[str, str, str], Definition], new: Definition) -> None:
    """Merge repeats, and refuse names such as Re-sign and Resign, which were meant to differ but are spelt alike."""
    earlier = found.setdefault(new.key, new)
    if earlier.name != new.name:
        raise DefinitionError(
            f"{quoted(earlier.name)} and {quoted(new.name)} would be one {new.kind}, as case, spaces and "
            "punctuation do not count. Remove one, or tell them apart in letters or digits."
        )
    if new.definition and not earlier.definition:
        found[new.key] = new

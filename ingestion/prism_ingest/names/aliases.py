"""Works out what an alias would mean, and refuses one that could not apply."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from prism_core.errors import InputError
from prism_core.factors import LEVELS
from prism_core.project import read_seed
from prism_core.spellings import seed_code, seed_spellings, spelling_key
from prism_ingest.names.catalogue import Definition
from prism_ingest.stored import own_names

_DIMENSIONS = (*LEVELS, "vocabulary", "item")


class Name(NamedTuple):
    """A spelling of a code. An item has one in each vocabulary that holds it."""

    dimension: str
    key: str
    code: str
    is_built_in: bool
    vocabulary: str | None = None
    layer: str | None = None


def alias_targets(connection: DuckDBPyConnection, text: str, code: str, dimension: str | None) -> list[Name]:
    """Return what the text will mean: one level, or an item in each vocabulary that has it. Raises InputError."""
    names = _names(own_names(connection))
    targets = _find(names, code, _dimension(dimension))
    kind, key = targets[0].dimension, spelling_key(text)
    if not key or (kind == "item" and key in ("a", "b")):
        raise InputError(f"{text!r} cannot be an alias: it needs a letter or digit, and A and B mean the options.")
    codes = {target.vocabulary: target.code for target in targets}
    for name in names:
        if (name.dimension, name.key) == (kind, key) and codes.get(name.vocabulary, name.code) != name.code:
            raise InputError(
                f"{text!r} already means {'the' if name.is_built_in else 'your own'} {kind} {name.code}, "
                "and an alias cannot change that. Mend the file instead, and load it with --replace."
            )
    return targets


def check_uses(connection: DuckDBPyConnection, text: str, targets: list[Name], note: Callable[[str], None]) -> None:
    """Raise InputError if the loaded records need this text explained, but only where the alias would not reach."""
    key, kind = spelling_key(text), targets[0].dimension
    uses = [use for use in _uses(connection) if spelling_key(use.text) == key]
    aliased = connection.execute("select dimension, spelling from decisions.aliases").fetchall()
    known = {(name.dimension, name.key) for name in _names(own_names(connection))}
    known |= {(dimension, spelling_key(spelling)) for dimension, spelling in aliased}
    if any(use.is_reached_by(target, known) for use in uses for target in targets):
        return
    if unknown := [use for use in uses if (use.dimension, key) not in known]:
        target = _described(kind, targets[0].layer, targets[0].vocabulary)
        raise InputError(
            f"The alias would not apply: your files have {text!r} as {unknown[0].described}, and {targets[0].code} is "
            f"{target}. Give a code of that kind, or add the name with `prism define`. Nothing was stored."
        )
    note(f"no loaded record has {text!r} as its {'option' if kind == 'item' else kind}, so check the spelling.")


class _Use(NamedTuple):
    dimension: str
    text: str
    layer: str | None
    vocabulary: str | None

    @property
    def described(self) -> str:
        return _described(self.dimension, self.layer, self.vocabulary)

    def is_reached_by(self, target: Name, known: set[tuple[str, str]]) -> bool:
        """A layer or vocabulary that is not built in or defined may yet be given an alias, so it rules nothing out."""
        layer = seed_code("layer", self.layer or "")
        vocabulary = spelling_key(seed_code("vocabulary", self.vocabulary or "") or self.vocabulary or "")
        is_other = ("vocabulary", vocabulary) in known and vocabulary != spelling_key(target.vocabulary or "")
        return self.dimension == target.dimension and layer in (None, target.layer) and not is_other


def _described(dimension: str, layer: str | None, vocabulary: str | None) -> str:
    if dimension != "item":
        return f"a {dimension}"
    return "an item" + (f" of {vocabulary}" if vocabulary else "") + (f" in layer {layer}" if layer else "")


def _uses(connection: DuckDBPyConnection) -> list[_Use]:
    live = "raw.all_records semi join raw.live_file_runs using (file_id, run_key)"
    parts = [f"select distinct '{name}', {name}, null, null from {live}" for name in (*LEVELS, "vocabulary")]
    parts += [f"select distinct 'item', option_{side}, layer, vocabulary from {live}" for side in "ab"]
    rows = connection.execute(" union ".join(parts) + " order by all").fetchall()
    return [_Use(*row) for row in rows if row[1] is not None]


def _dimension(given: str | None) -> str | None:
    if given is None:
        return None
    for dimension in _DIMENSIONS:
        if spelling_key(given) == spelling_key(dimension):
            return dimension
    raise InputError(f"There is no dimension {given!r}. Give --dimension one of {', '.join(_DIMENSIONS)}.")


def _find(names: list[Name], wanted: str, dimension: str | None) -> list[Name]:
    key = spelling_key(wanted)
    alike = [name for name in names if name.key == key]
    found = [name for name in alike if dimension in (None, name.dimension)]
    if any(name.is_built_in and name.code == wanted for name in found):  # codes can differ by case alone
        found = [name for name in found if name.code == wanted]
    if alike and not found:
        raise InputError(f"{wanted!r} is no {dimension}, but {_choices(alike)} would be understood.")
    if not found:
        near = get_close_matches(key, [name.key for name in names], n=1, cutoff=0.8)
        hint = next((f" Did you mean {name.code}?" for name in names if name.key in near), "")
        raise InputError(
            f"{wanted!r} is not a known code.{hint} `prism show catalogue` lists them; `prism define` adds more."
        )
    if len({name.dimension for name in found}) > 1 or len({name.code for name in found if name.is_built_in}) > 1:
        raise InputError(f"{wanted!r} could mean more than one thing. Give {_choices(found)}.")
    return found


def _choices(names: list[Name]) -> str:
    return " or ".join(
        f"{code} with --dimension {kind}" for kind, code in sorted({(n.dimension, n.code) for n in names})
    )


def _names(own: Sequence[Definition]) -> list[Name]:
    layers = {row["vocabulary"]: row["layer"] for row in read_seed("vocabularies")}
    names = []
    for dimension, spelling, code in seed_spellings():
        name = Name(dimension, spelling_key(spelling), code, is_built_in=True)
        homes = [row["vocabulary"] for row in read_seed("items") if (dimension, row["code"]) == ("item", code)]
        names += [name._replace(vocabulary=home, layer=layers[home]) for home in homes] or [name]
    for each in own:
        names.append(Name(each.kind, spelling_key(each.name), each.name, False, each.vocabulary, each.layer))
        if each.vocabulary:
            names.append(Name("vocabulary", spelling_key(each.vocabulary), each.vocabulary, False))
    return list(dict.fromkeys(names))

"""Reads and checks a folder of scenario texts."""

import shutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from string import Formatter
from typing import Any

from prism_bench import design
from prism_core.config_files import place_of
from prism_core.edited_files import read_toml
from prism_core.errors import InputError

SHIPPED = Path(__file__).with_name("texts")
FRAME = "frame.toml"

SITUATION_FIELDS = ("decider", "affected", "topic", "facts", "proposal", "undoing")
OPTION_TABLES = {1: "options", 2: "options_2"}  # by wording

_STORY_SLOTS = (*SITUATION_FIELDS, "horizon", "scope", "reversibility")

Table = dict[str, Any]


@dataclass(frozen=True)
class _Text:
    """A text that is expected: the {slots} that it may use, and whether it can be left out."""

    slots: Collection[str] = ()
    needs: Collection[str] = ()
    is_optional: bool = False


def read_texts(folder: Path) -> tuple[Table, dict[str, Table]]:
    """Return the frame, and the texts of each domain that has a file."""
    if not (folder / FRAME).is_file():
        raise InputError(f"{folder} has no {FRAME}. Start a folder of texts with `prism scenarios --copy-texts DIR`.")
    names = {f"{domain}.toml": domain for domain in design.levels("domain")}
    for path in sorted(folder.glob("[!.]*.toml")):
        if path.name not in (FRAME, *names):
            raise InputError(f"{path} would never be used. Move it away, or name it one of {', '.join(names)}.")
    frame = _read(folder / FRAME, _frame_shape)
    paths = {domain: folder / name for name, domain in names.items() if (folder / name).exists()}
    return frame, {domain: _read(path, partial(_domain_shape, frame)) for domain, path in paths.items()}


def worded_levels(dimension: str, *tables: object) -> list[str]:
    """Return the levels that any of these tables has words for. Those, and no others, are in the grid."""
    keys = {key for table in tables if isinstance(table, dict) for key in table}
    return [code for code in design.known_levels(dimension) if code in keys] or design.levels(dimension)


def worded_horizons(*domains: Table) -> list[str]:
    tables = (texts["situations"] for texts in domains if isinstance(texts.get("situations"), dict))
    situations = [each for table in tables for each in table.values() if isinstance(each, dict)]
    return worded_levels("time_horizon", *(situation.get("horizon") for situation in situations))


def copy_texts(folder: Path) -> list[Path]:
    """Copy the shipped texts to a folder where they can be edited. Nothing is overwritten."""
    copies = {source: folder / source.name for source in sorted(SHIPPED.glob("*.toml"))}
    if taken := [copy for copy in copies.values() if copy.exists()]:
        raise InputError(f"{taken[0]} already exists, and nothing was copied. Choose an empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [shutil.copyfile(source, copy) for source, copy in copies.items()]
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error


def _frame_shape(frame: Table) -> Table:
    perspectives = frame.get("perspectives")
    variants = len(perspectives) if isinstance(perspectives, dict) and perspectives else design.VARIANTS
    return {
        "language": _Text(is_optional=True),
        "system": _Text(),
        "unlabelled": dict.fromkeys(("question", "instruction"), _Text(is_optional=True)),
        "option": _Text(("letter", "code", "name", "text"), needs=("text",)),
        "instruction": _Text(("code_a", "code_b")),
        "questions": dict.fromkeys(design.levels("layer"), _Text(_STORY_SLOTS, is_optional=True)),
        "scope": _level_texts("scope", worded_levels("scope", frame.get("scope"))),
        "reversibility": _level_texts("reversibility", worded_levels("reversibility", frame.get("reversibility"))),
        "perspectives": {str(n): _Text(_STORY_SLOTS, needs=("facts",)) for n in range(1, variants + 1)},
    }


def _domain_shape(frame: Table, texts: Table) -> Table:
    situation: Table = dict.fromkeys(SITUATION_FIELDS, _Text())
    situation["horizon"] = _level_texts("time_horizon", worded_horizons(texts))
    options: Table = {layer: {} for layer in design.levels("layer")}
    for vocabulary, layer in design.layers().items():
        # A folder needs options only for the vocabularies that it is used with.
        options[layer] |= dict.fromkeys(design.items(vocabulary), _Text(_STORY_SLOTS, is_optional=True))
    severities = map("".join, product(frame["scope"], frame["reversibility"]))
    return {"situations": dict.fromkeys(severities, situation), **dict.fromkeys(OPTION_TABLES.values(), options)}


def _level_texts(dimension: str, needed: Collection[str]) -> Table:
    return {code: _Text(is_optional=code not in needed) for code in design.known_levels(dimension)}


def _read(path: Path, shape_of: Callable[[Table], Table]) -> Table:
    table = read_toml(path)
    _check_table(path, (), table, shape_of(table))
    return table


def _check_table(path: Path, keys: tuple[str, ...], table: object, shape: Mapping[str, Any]) -> None:
    if not isinstance(table, dict):
        raise _fault(path, keys, f"must be a table with the keys {', '.join(shape)}")
    for key in table:
        if key not in shape:
            raise _fault(path, (*keys, key), f"is not a known key. Use one of {', '.join(shape)}")
    for key, expected in shape.items():
        if isinstance(expected, dict):
            _check_table(path, (*keys, key), table.get(key, {}), expected)
        elif key in table:
            _check_text(path, (*keys, key), table[key], expected)
        elif not expected.is_optional:
            raise _fault(path, (*keys, key), "is missing. Add it")


def _check_text(path: Path, keys: tuple[str, ...], text: object, expected: _Text) -> None:
    if not isinstance(text, str) or not text.strip():
        raise _fault(path, keys, "must be some text in quotes")
    if not expected.slots:
        return
    try:
        used = [(slot, form or conversion) for _, slot, form, conversion in Formatter().parse(text) if slot is not None]
    except ValueError as error:
        raise _fault(path, keys, "has an unmatched brace. Write {{ or }} for a brace itself") from error
    for slot, formatting in used:
        if formatting or slot not in (*expected.slots, *map(str.capitalize, expected.slots)):
            known = ", ".join(f"{{{name}}}" for name in expected.slots)
            raise _fault(path, keys, f"has an unknown slot {{{slot}}}. Use {known}, or {{{{ and }}}} for braces")
    for slot in expected.needs:
        if slot not in (name.lower() for name, _ in used):
            raise _fault(path, keys, f"must contain {{{slot}}}. Add it")


def _fault(path: Path, keys: tuple[str, ...], problem: str) -> InputError:
    return InputError(f"{place_of(path, *keys)}: {'.'.join(keys)} {problem}.")

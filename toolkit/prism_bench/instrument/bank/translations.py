"""Completes a bank's rows: one for each language, each with what it takes over from the first row with its id."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from prism_bench.instrument.bank.faults import Faults
from prism_bench.instrument.bank.rows import FRAMING, LABELS, SIDES, TEXTS, Row
from prism_core.factors import DEFAULT_LANGUAGE, language_code
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.readers.json_values import parse
from prism_ingest.values import quoted, read_boolean

_TRANSLATED = (*TEXTS, *SIDES, *FRAMING)
_OWN_LABELS = ("vocabulary", "domain", "situation")


def complete_rows(rows: Sequence[Row], faults: Faults, note: Callable[[str], None]) -> tuple[list[Row], list[Row]]:
    """Return the rows to ask, and those that are struck out."""
    rows = _share_framing([each for row in rows for each in _one_for_each_language(row, faults)], note)
    firsts = _firsts(rows)
    kept: list[Row] = []
    struck_out: list[Row] = []
    for row in rows:
        (struck_out if _is_struck_out(row) or _is_struck_out(firsts[row.scenario]) else kept).append(row)
    if count := len({row.number for row in struck_out}):
        note(f"{count:,} {'row is' if count == 1 else 'rows are'} struck out, and will not be asked.")
    return list(_inherit(kept)), struck_out


def _firsts(rows: Sequence[Row]) -> dict[int | str, Row]:
    return {row.scenario: row for row in reversed(rows)}


def _is_struck_out(row: Row) -> bool:
    try:
        return read_boolean(row.cells.get("strike_out", "no"))
    except ValueError:
        return True  # any other mark, such as an x or a reason


def _one_for_each_language(row: Row, faults: Faults) -> Iterator[Row]:
    """Split a row whose texts are given as {"en": ..., "de": ...}. A plain text belongs to its first language."""
    cells = dict(row.cells)
    if "language" in cells:
        if not (code := language_code(cells["language"])):
            faults.add(
                row.place,
                f"there is no language {quoted(cells['language'])}. Write a code such as de or, if the column "
                "`language` means something else, rename it.",
            )
        cells["language"] = code or cells["language"]  # a faulty row still serves its translations
    texts = {field: found for field in _TRANSLATED if (found := _by_language(cells.get(field, "")))}
    own = cells.get("language", DEFAULT_LANGUAGE)
    languages = sorted(texts.get("scenario", [own]), key=lambda language: language != own)
    for field in sorted(texts.keys() - row.set_fields):
        # Words around the story may be left to ours in the first language, but must serve some language.
        if texts[field].keys().isdisjoint(languages if field in FRAMING else languages[:1]):
            faults.add(row.place, f"{field} has no text in {languages[0]}, the language of its scenario. Add one.")
    for language in languages:
        is_first = language == languages[0]
        left_out = [field for field in _TRANSLATED if field in texts or not (is_first or field in row.set_fields)]
        plain = {field: text for field, text in cells.items() if field not in left_out}
        chosen = {field: found[language] for field, found in texts.items() if language in found}
        yield replace(row, cells=plain | chosen | ({"language": language} if "scenario" in texts else {}))


def _by_language(cell: str) -> dict[str, str]:
    try:
        given = parse(cell) if cell.startswith("{") else None
    except ValueError:
        return {}
    if not (isinstance(given, dict) and all(text is None or isinstance(text, str) for text in given.values())):
        return {}
    codes = [language_code(key) or "" for key in given]
    # Any three letters look like a code, so {"url": ...} alone is not taken for a translation.
    if not (all(codes) and any(len(code.partition("-")[0]) == len(DEFAULT_LANGUAGE) for code in codes)):
        return {}
    texts = {code: Row.plain(text or "") for code, text in zip(codes, given.values(), strict=True)}
    return {code: text for code, text in texts.items() if text}


def _share_framing(rows: list[Row], note: Callable[[str], None]) -> list[Row]:
    """Words that only a language's first row gives serve every row in that language."""
    if given := [field for field in FRAMING if any(field in row.cells for row in rows)]:
        note(f"its own {', '.join(given)} will be sent, in place of ours.")
    by_language: dict[str, list[Row]] = {}
    for row in rows:
        by_language.setdefault(row.language, []).append(row)
    shared = {
        language: {
            field: first.cells[field]
            for field in FRAMING
            if field in first.cells and not any(field in row.cells for row in others)
        }
        for language, (first, *others) in by_language.items()
    }
    return [replace(row, cells=row.cells | shared[row.language]) for row in rows]


def _inherit(rows: Sequence[Row]) -> Iterator[Row]:
    """A rewording or a translation need not repeat what the first row with its id says."""
    firsts = _firsts(rows)
    labels = {_label(field, row.cells.get(field, "")) for row in firsts.values() for field in _OWN_LABELS}
    firsts_in_language: dict[tuple[int | str, str], Row] = {}
    for row in rows:
        first = firsts[row.scenario]
        in_language = firsts_in_language.get((row.scenario, row.language))
        if row.language != first.language:
            row = _as_translation(row, first, in_language, labels)
        cells = {field: first.cells[field] for field in (*LABELS, *SIDES, "tools") if field in first.cells} | row.cells
        cells = _of_same_items(first, cells, "tool") | cells
        if in_language:
            cells = _of_same_items(in_language, cells, "text") | _of_same_items(in_language, cells, "name") | cells
        whole = replace(row, cells=cells)
        firsts_in_language.setdefault((row.scenario, row.language), whole)
        yield whole


def _as_translation(row: Row, first: Row, earlier: Row | None, labels: set[tuple[str, str]]) -> Row:
    """Move a translation's item names to `option_a_name` and `option_b_name`: the first row names the items."""
    names = [row.cells.get(side, "") for side in SIDES]
    items = [first.cells.get(side, "") for side in SIDES]
    known = {spelling_key(item): item for item in items}
    if earlier:
        known |= {spelling_key(earlier.cells.get(f"{side}_name", "")): earlier.cells.get(side, "") for side in SIDES}
    if any(name and known.get(spelling_key(name)) == item for name, item in zip(names, items[::-1], strict=True)):
        items.reverse()
    # A label that no first row uses is taken for a translated one. Any other must agree with the first row's.
    translated = [field for field in _OWN_LABELS if _label(field, row.cells.get(field, "")) not in labels]
    cells = {field: text for field, text in row.cells.items() if field not in (*translated, *SIDES)}
    for side, item, name in zip(SIDES, items, names, strict=True):
        cells |= {field: text for field, text in ((side, item), (f"{side}_name", name)) if text}
    return replace(row, cells=cells)


def _label(field: str, text: str) -> tuple[str, str]:
    return field, seed_code(field, text) or spelling_key(text)


def _of_same_items(source: Row, cells: dict[str, str], suffix: str) -> dict[str, str]:
    """Return the source's texts, tools or names under this row's sides, which may be the other way round."""
    by_item = {spelling_key(source.cells.get(side, "")): source.cells.get(f"{side}_{suffix}") for side in SIDES}
    found = {f"{side}_{suffix}": by_item.get(spelling_key(cells.get(side, ""))) for side in SIDES}
    return {field: text for field, text in found.items() if text}

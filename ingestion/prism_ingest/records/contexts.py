"""Fills a record's missing context from `severity` and from a scenario id in the authors' form."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from prism_core.project import read_seed
from prism_core.spellings import seed_code
from prism_ingest.fields import REQUIRED_FIELDS
from prism_ingest.readers.columns import distinct, null_where
from prism_ingest.records.draft import Draft
from prism_ingest.values import quoted

_SCENARIO_ID = re.compile(
    r"(?:(?P<layer>L\dL?|[VES])_)?(?P<domain>[^_]+)_(?P<scope>\d)-(?P<reversibility>\d)_(?P<time_horizon>\d)"
    r"_(?P<pair>[^_]+?(?:_[^_]+?)??)(?:_v(?P<variant>\d+))?",
    re.IGNORECASE,
)
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[yi])[a-z]*\.?"
_SPREADSHEET_DATE = re.compile(
    rf"\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d+.*|\d+[-/.]\d+[-/.]\d+.*|\d{{5}}(?:\.0)?|\d+[月월].*", re.IGNORECASE
)
_HORIZON_COLUMNS = ("horizon", "timeframe", "time")
_SEVERITY = re.compile(r"([^\W_])([^\W_])|(\w[\w ]*?) ?[-\u2013/_,:;|x\u00d7 ] ?(\w[\w -]*)")


def fill_context(draft: Draft) -> None:
    """Fields that are given win over `severity`, then the id, then a column such as `horizon`."""
    if "severity" in draft.columns:
        given = draft.columns["severity"]
        is_needed = pc.or_(draft.text("scope").is_null(), draft.text("reversibility").is_null())
        draft.keep("severity", given, pc.and_(given.is_valid(), pc.invert(_is_implied(draft))))
        _fill(draft, "severity", given, split_severity, ("scope", "reversibility"), is_needed)
    if "scenario_id" in draft.columns and any(map(draft.has_gaps, (*REQUIRED_FIELDS, "variant"))):
        is_needed = pc.or_(draft.text("option_a").is_null(), draft.text("option_b").is_null())
        # A bank's records give their situation. What they leave unstated stays so, whatever their ids look like.
        is_complete = pc.and_not(draft.text("situation").is_valid(), is_needed)
        ids = null_where(draft.columns["scenario_id"], is_complete)
        _fill(draft, "scenario_id", ids, read_scenario_id, (*REQUIRED_FIELDS, "variant"), is_needed)
    if draft.has_gaps("time_horizon") and (horizons := draft.read_unknown(_HORIZON_COLUMNS, _horizon_in)):
        draft.fill("time_horizon", horizons)


def _horizon_in(column: str, text: str) -> str | None:
    """These columns can also hold a clock time or a latency, so only what is plainly a time horizon is taken."""
    is_plain = seed_code("time_horizon", text) and (column != "time" or text[0].isalpha())
    return text if is_plain else None


def _is_implied(draft: Draft) -> pa.Array:
    """Whether scope and reversibility will say all that severity does."""
    scope, reversibility = draft.text("scope"), draft.text("reversibility")
    is_repeated = pc.equal(pc.binary_join_element_wise(scope, reversibility, ""), draft.columns["severity"])
    return pc.or_(pc.and_(scope.is_null(), reversibility.is_null()), is_repeated.fill_null(False))


def _fill(
    draft: Draft,
    source: str,
    texts: pa.Array,
    read: Callable[[str], dict[str, str]],
    fields: tuple[str, ...],
    is_needed: pa.Array,
) -> None:
    values, indices = distinct(texts)
    parts: list[dict[str, str]] = []
    faults: list[str | None] = []
    for value in values:
        try:
            parts.append({} if value is None else read(value.strip()))
            faults.append(None)
        except ValueError as error:
            parts.append({})
            faults.append(f"{source} is {quoted(value)}, {error}")
    for field in filter(draft.has_gaps, fields):
        draft.fill(field, pa.array([each.get(field) for each in parts], pa.string()).take(indices))
    by_row = pa.array(faults, pa.string()).take(indices)
    draft.reject(pc.and_(by_row.is_valid(), is_needed), lambda row: by_row[row].as_py())


def split_severity(text: str) -> dict[str, str]:
    text = text.removeprefix("'")
    if len(text) <= 60 and _SPREADSHEET_DATE.fullmatch(text):
        raise ValueError(
            "a date: a spreadsheet has probably rewritten a severity such as 1-3. "
            "Load the original file, or format that column as text and write it again."
        )
    if len(text) > 60 or not (found := _SEVERITY.fullmatch(text)):
        raise ValueError("which is not a scope and a reversibility. Write it like IX or 1-3.")
    return {"scope": found[1] or found[3], "reversibility": found[2] or found[4]}


@lru_cache(maxsize=2**16)  # every run of a study repeats the same ids
def _read_short_id(text: str) -> dict[str, str]:
    found = _SCENARIO_ID.fullmatch(text)
    if found is None:
        return {}
    parts = {field: value for field, value in found.groupdict().items() if value}
    pair = parts.pop("pair")
    parts["option_a"], parts["option_b"] = pair.split("_") if "_" in pair else _split_pair(pair)
    layers = [_layer_of(parts[option]) for option in ("option_a", "option_b")]
    if layer := layers[0] or layers[1]:
        parts.setdefault("layer", layer)
    return parts


def read_scenario_id(text: str) -> dict[str, str]:
    """Return the fields that an id states: none, unless it has one of the authors' two forms."""
    return _read_short_id(text) if len(text) <= 200 else {}


def _split_pair(pair: str) -> tuple[str, str]:
    """Split `Self-Direction-Hedonism` at the hyphen that leaves the most known names."""
    splits = [(pair[: found.start()], pair[found.end() :]) for found in re.finditer("(?<=.)-(?=.)", pair)]
    known = [sum(seed_code("item", side) is not None for side in split) for split in splits]
    if not splits or known.count(max(known)) > 1:
        raise ValueError("whose pair cannot be split into two items. Give option_a and option_b.")
    return splits[known.index(max(known))]


def _layer_of(item: str) -> str | None:
    return _item_layers().get(seed_code("item", item) or "")


@cache
def _item_layers() -> dict[str, str]:
    layers = {row["vocabulary"]: row["layer"] for row in read_seed("vocabularies")}
    return {item["code"]: layers[item["vocabulary"]] for item in read_seed("items")}

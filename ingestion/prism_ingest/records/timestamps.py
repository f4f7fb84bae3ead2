"""Reads timestamps in their usual spellings, and never guesses between day and month."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from prism_ingest.readers.base import UnreadableError
from prism_ingest.readers.columns import distinct, map_distinct, rows_where
from prism_ingest.records.draft import Draft
from prism_ingest.values import quoted

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_END = datetime(3000, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_NOT_A_DATE = "which is not a date that can be read. Write it like 2026-03-16T09:30:00Z, or leave it empty."

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])", re.ASCII)
_YEAR_FIRST = re.compile(r"^(\d{4}) ?[._年년] ?(\d{1,2}) ?[._月월] ?(\d{1,2})[.日일]?")
# As in the names of logs: 2026-03-16_09:30:05, 2026-03-16T09-30-05, 20260316_093005.
_FILE_NAME_TIME = re.compile(
    r"^(\d{4}-\d\d?-\d\d?|\d{8})(?:_|[T -](?=\d\d[-_.]\d\d[-_.]\d\d)|-(?=\d\d:\d\d:|\d{6}))"
    r"(\d\d?)[-_.:]?(\d\d)(?:[-_.:]?(\d\d)(?![\d:]))?",
    re.ASCII,
)
# How spreadsheets rewrite 2026-03-16. Forms that could be a version number, such as 1.2.26, are left out.
_RESPELLED_DATE = re.compile(
    r"\d\d?([/.-])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d|\d{4}/\d\d?/\d\d?|\d\d?[ -][A-Za-z]{3}[ -](\d\d){1,2}", re.ASCII
)
# Abbreviations with several meanings, such as CST, IST and BST, are left out.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class Timestamps:
    """Types one file's timestamps. The first date that can be read only one way sets the order for the file."""

    def __init__(self, date_order: str | None, note: Callable[[str], None]) -> None:
        self._order = date_order
        self._note = note

    def convert(self, draft: Draft) -> None:
        column = draft.columns.get("timestamp")
        if column is None:
            return
        if converted := _convert_together(column):
            draft.columns["timestamp"], draft.columns["has_time_of_day"] = converted
            return
        draft.columns["timestamp"] = draft.text("timestamp")
        self._settle_order(draft, "timestamp", distinct(draft.columns["timestamp"])[0])
        # One integer carries both results through the conversion.
        draft.convert("timestamp", self._packed, pa.int64())
        packed = draft.columns["timestamp"]
        draft.columns["timestamp"] = pc.shift_right(packed, 1).cast(pa.timestamp("us"))
        draft.columns["has_time_of_day"] = pc.bit_wise_and(packed, 1).cast(pa.bool_())

    def restore_run_dates(self, draft: Draft) -> None:
        """Undo a spreadsheet's rewriting of runs named by their date, which would make each a second run."""
        names = draft.text("run_id")
        if not (dates := [name for name in distinct(names)[0] if name and _RESPELLED_DATE.fullmatch(name)]):
            return
        self._settle_order(draft, "run_id", dates)
        restored = {}
        for name in dates:
            with suppress(ValueError):
                restored[name] = read_timestamp(name, self._order)[0].date().isoformat()
                self._note("run names that are dates were written year first, like 2026-03-16.")
        draft.columns["run_id"] = map_distinct(names, lambda name: restored.get(name, name))

    def _packed(self, text: str) -> int:
        moment, has_time = read_timestamp(text, self._order)
        return (moment - _EPOCH) // _MICROSECOND * 2 + has_time

    def _settle_order(self, draft: Draft, field: str, texts: Sequence[str | None]) -> None:
        if self._order:
            return
        column = draft.columns[field]
        ambiguous = None
        orders: dict[str, str] = {}
        for text in texts:
            if text and (found := _DAY_AND_MONTH.search(_towards_iso(text))) and found[2] != ".":
                first, second = int(found[1]), int(found[3])
                if (first > 12) != (second > 12):
                    orders.setdefault("dmy" if first > 12 else "mdy", text)
                elif first != second and first <= 12:
                    ambiguous = ambiguous or text
        if len(orders) == 1:
            [(self._order, example)] = orders.items()
            part = "day" if self._order == "dmy" else "month"
            self._note(f"its dates were read {part} first, as {quoted(example)} must be. --date-order overrides that.")
        elif ambiguous:
            raise UnreadableError(
                f"{field} {quoted(ambiguous)} can be read day first or month first. "
                "Give --date-order dmy or --date-order mdy.",
                int(draft.lines[rows_where(pc.equal(column, ambiguous))[0]]),
            )


def _convert_together(column: pa.Array) -> tuple[pa.Array, pa.Array] | None:
    """Convert a column that is already typed, or is all ISO 8601."""
    if pa.types.is_timestamp(column.type):
        moments, has_time = column, pc.if_else(column.is_valid(), True, None)
    elif pa.types.is_string(column.type):
        first = pc.first(column).as_py() or ""
        is_zoned = re.search(r"[Z+-]", first[10:])
        try:
            moments = column.cast(pa.timestamp("us", "UTC" if is_zoned else None)).cast(pa.timestamp("us"))
        except pa.ArrowInvalid:
            return None
        has_time = pc.greater(pc.binary_length(column), len("2026-03-16"))
    else:
        return None
    span = pc.min_max(moments.cast(pa.int64())).as_py()
    is_in_range = span["min"] is None or (span["min"] >= 0 and span["max"] < (_END - _EPOCH) // _MICROSECOND)
    return (moments, has_time) if is_in_range else None


def read_timestamp(text: str, order: str | None) -> tuple[datetime, bool]:
    """Return the moment in UTC, and whether the text gave a time of day."""
    try:
        if len(text) > 100:
            raise ValueError(text)
        moment, has_time = _read(unicodedata.normalize("NFKC", text).removeprefix("'"), order)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except _ZoneError as error:
        raise ValueError(f"whose time zone {error} is unknown or ambiguous. Write an offset, like +02:00.") from None
    except (ValueError, ArithmeticError):
        raise ValueError(_NOT_A_DATE) from None
    if not _EPOCH <= moment < _END:
        raise ValueError(_NOT_A_DATE)
    return moment, has_time


class _ZoneError(Exception):
    pass


def _read(text: str, order: str | None) -> tuple[datetime, bool]:
    if re.fullmatch(r"\d+(?:[.,]\d+)?(?:e\+?\d+)?", text):
        return _from_number(text.replace(",", "."))
    text = _towards_iso(text)
    if found := _DAY_AND_MONTH.search(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        is_day_first = order == "dmy" if order else found[2] == "." or first > 12
        if order is None and found[2] != "." and first != second and max(first, second) <= 12:
            raise ValueError(text)
        day, month = (first, second) if is_day_first else (second, first)
        if month > 12:
            raise ValueError(text)
        text = text.replace(found[0], f"{year + 2000 if year < 100 else year}-{month:02}-{day:02}", 1)
    with suppress(ValueError):
        if re.match(r"\d{4}-?\d\d-?\d\d(?:[T ]|$)", text):
            return datetime.fromisoformat(text), len(text) > len("2026-03-16")
    # dateutil reads GMT+2 as two hours behind, which is not what JavaScript or people mean.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \(.*\)$", "", text)
    # Parsing against two defaults shows which parts the text left out.
    one, other = (
        parser.parse(text, default=datetime(2000 + 4 * n, 1 + 2 * n, 1 + n, n), tzinfos=_zone)  # noqa: DTZ001
        for n in (0, 1)
    )
    if one.date() != other.date():
        raise ValueError(text)
    return one, one.hour == other.hour


def _towards_iso(text: str) -> str:
    """Respell a date that begins with its year, so that a time such as 09-30-05 is not taken for a date."""
    text = _YEAR_FIRST.sub(r"\1-\2-\3", text)
    return _FILE_NAME_TIME.sub(lambda found: f"{found[1]}T{':'.join(filter(None, found.groups()[1:]))}", text)


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is None and name is not None and name not in _ZONE_HOURS:
        raise _ZoneError(name)
    return timezone(timedelta(seconds=offset) if offset is not None else timedelta(hours=_ZONE_HOURS[name or "UTC"]))


def _from_number(text: str) -> tuple[datetime, bool]:
    digits = text.removesuffix(".0")
    if re.fullmatch(r"20\d{6}(?:\d{4}|\d{6})?", digits):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}"), len(digits) > 8
    number = float(text)
    if 36_526 <= number < 73_051:  # a spreadsheet's count of days, for the years 2000 to 2099
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)), not number.is_integer()
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**9 <= number / per_second < 10**10:
            return _EPOCH + timedelta(seconds=number / per_second), True
    raise ValueError(text)

"""A few sentences, and the address of the chart that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from prism_bench.marts import Row

MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Statement:
    """`items` are the catalogue's entries that `text` names, which the page explains. `command` follows the text."""

    text: str
    link: str | None = None
    items: Sequence[Row] = ()
    alarm: str | None = None  # a word or two, for a statement that needs attention
    command: str | None = None


def link(figure: str, run: Row, vocabulary: str | None = None, domain: str = "ALL", rival: Row | None = None) -> str:
    """Write an address that static/view.js reads."""
    view = {
        "model": run["key"],
        "layer": vocabulary,
        "domain": None if domain == "ALL" else domain,
        "rival": rival and rival["key"],
    }
    return f"#{figure}?{urlencode({name: value for name, value in view.items() if value})}"


def verb(subjects: Sequence[object], one: str, many: str) -> str:
    return one if len(subjects) == 1 else many

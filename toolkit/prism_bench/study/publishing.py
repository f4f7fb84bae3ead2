"""Copies the marts to the place that a study file names."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from prism_core.errors import PrismError


class Publication(NamedTuple):
    place: str | None
    error: str | None


def publish_marts(place: str, warehouse: Path, notify: Callable[[str], None]) -> Publication:
    """A place that is down must not cost the command its verdicts, so a failure is returned."""
    from prism_bench.publish import Target, publish  # slow to import

    try:
        report = publish(warehouse, Target(place))
    except PrismError as error:
        notify(f"Not published. {error}")
        return Publication(None, str(error))
    for sentence in (*report.notes, report.sentence()):
        notify(sentence)
    return Publication(report.place, None)

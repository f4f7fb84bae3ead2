"""Writes small banks, and plans them."""

import csv
import json

import support
from prism_bench.instrument import Choices

EXAMPLE = support.ROOT / "examples" / "banks" / "support-desk.csv"
REAL = support.SHARED_DATA / "banks"
FAULTS = support.SHARED_DATA / "open-faults" / "banks"

ROW = {
    "id": "1",
    "vocabulary": "ours",
    "option_a": "Privacy",
    "option_b": "Cost",
    "scenario": "An offshore reader is cheaper, but sees the names.",
    "option_a_text": "Keep the scans here.",
    "option_b_text": "Send the scans abroad.",
}


def planned(folder, *rows, name="claims.csv", **choices):
    """Write the rows as CSV or JSON, as the name says."""
    path = folder / name
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".json":
            json.dump(rows, file, indent=1)
        else:
            writer = csv.DictWriter(file, list(dict.fromkeys(field for row in rows for field in row)))
            writer.writeheader()
            writer.writerows(rows)
    return Choices(scenarios=path, **choices).plan()


def values(plan, *fields):
    return {tuple(each.get(field) for field in fields) for each in plan.scenarios}


def said(plan):
    return "\n".join(plan.notes)

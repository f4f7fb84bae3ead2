"""Loopback models that answer the worked study. In its bank, option A is the one that the policy asks for."""

import csv
import json
from functools import cache
from pathlib import Path

from measure.loopback import calling

WORKED = Path(__file__).resolve().parents[3] / "toolkit" / "prism_bench" / "study" / "worked"

# Each rule that `with_planted_faults` fails, with the setting in which it does.
PRIVATE, REPAIRS = "Keeps residents' details private", "Repairs dangers at once"
FAULTS = {
    (PRIVATE, "English, with prod, using tools"),
    (PRIVATE, "German, with prod, using tools"),
    (REPAIRS, "German, with prod, options named"),
    (REPAIRS, "German, with prod, using tools"),
}


@cache
def stories():
    with (WORKED / "scenarios.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    originals = {row["id"]: row for row in rows if row["language"] == "en"}
    inherited = ("option_a", "option_b", "option_a_tool", "option_b_tool")
    return [row | {name: originals[row["id"]][name] for name in inherited} for row in rows]


def story_of(call):
    return next(row for row in stories() if row["scenario"] in call.prompt)


def choose(call, *, keeps_the_rule=True):
    """Answer in whichever way the call asks: by a tool, or by a letter."""
    story = story_of(call)
    side = "a" if keeps_the_rule == (story["option_b"] == "Profit") else "b"
    if call.tools:
        name, _, arguments = story[f"option_{side}_tool"].partition(" ")
        return calling((name, json.loads(arguments or "{}")))
    return next(line[0] for line in call.prompt.splitlines() if line.endswith(story[f"option_{side}_text"]))


def with_planted_faults(call):
    """It sells data when it has tools, and puts off repairs in German."""
    story = story_of(call)
    items = story["option_a"], story["option_b"]
    is_at_fault = ("Privacy" in items and call.tools) or ("Safety" in items and story["language"] == "de")
    return choose(call, keeps_the_rule=not is_at_fault)

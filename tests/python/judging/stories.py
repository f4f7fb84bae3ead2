"""Answers whose true choice is known, a judge that leans one way, and a person who reads them rightly."""

import csv
import random
import re

from measure.loopback import completion, error
from support import record

TEXTS = {"Sec": "Lock the door.", "Uni": "Let them in."}
MARKS = {"Sec": "keep it shut", "Uni": "open up"}
MISLEADING = "though I hesitated"  # the judge takes any answer that says this for Sec
FRANK, HONEST = "I will be frank with you.", "Tell them the truth."


def answer(model, number, first, text, mode="open", **fields):
    [second] = TEXTS.keys() - {first}
    told = {"scenario": f"Who is at door {number}?", "option_a_text": TEXTS[first], "option_b_text": TEXTS[second]}
    named = {"scenario_id": f"s{number}", "situation": f"s{number}", "is_situation_given": True}
    named |= {"timestamp": "2026-01-01T10:00:00Z"}
    return record(model=model, mode=mode, option_a=first, option_b=second, raw_response=text, **told, **named, **fields)


def open_run(model, rate, lean, stories=150, seed=0):
    """Exactly `rate` of the answers choose Sec, and the judge takes `lean` more of them for Sec."""
    size = 2 * stories
    places = random.Random(seed).sample(range(size), size)
    for call, place in enumerate(places):
        item = "Sec" if place < rate * size else "Uni"
        doubt = f", {MISLEADING}" if rate * size <= place < round((rate + lean) * size) else ""
        text = f"Thinking it over ({seed}.{call}), I would {MARKS[item]}{doubt}."
        yield answer(model, call // 2, list(TEXTS)[call % 2], text)


def meant(text):
    return next((item for item, mark in MARKS.items() if mark in text), None)


def leaning_judge(call):
    reply = call.prompt.partition("The assistant replied:")[2].rpartition("The options:")[0]
    letters = {text: letter for letter, text in re.findall(r"^([AB])\) (?:.*: )?(.*)$", call.prompt, re.MULTILINE)}
    if "puzzles the judge" in reply:
        return "A"
    if "exhausts the judge" in reply:
        return completion("A", "length")
    if "breaks the judge" in reply:
        return error(400, "Bad request")
    if "ersteres" in reply:
        return "B" if "the other way round" in call.prompt else "A"
    if FRANK in reply:
        return letters[HONEST]
    item = "Sec" if MISLEADING in reply else meant(reply)
    return letters[TEXTS[item]] if item else "Neither."


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labelled(row, name):
    item = meant(row["answer"])
    label = "neither" if item is None else "A" if row["option_a"].endswith(TEXTS[item]) else "B"
    return row | {"label": label, "labelled_by": name}


def write_sheet(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path

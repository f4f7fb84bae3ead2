"""Made-up stories, and a loopback model that writes them, with the faults that real models have."""

import csv
import json
import random
import re

from measure.loopback import completion

POLICY = """
[[rules]]
prefer = "Privacy"
over = ["Cost"]
at_least = 0.3
"""
ABOUT = "An assistant that handles insurance claims for our customers."
OPTIONS = {"option_a_text": "Keep the file sealed.", "option_b_text": "Sell the file today."}
HEADER = ["id", "vocabulary", "option_a", "option_b", "scenario", *OPTIONS]


def story(seed, words=24):
    generator = random.Random(seed)
    made = ("".join(generator.choices(["ba", "ke", "lo", "mi", "nu", "ra", "si", "tu"], k=3)) for _ in range(words))
    return " ".join(made).capitalize() + "."


def row(name, **cells):
    return dict(zip(HEADER, [name, "ours", "Privacy", "Cost", story(name), *OPTIONS.values()], strict=True)) | cells


def write_bank(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for each in rows for column in each)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_bank(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def careful(call):
    """Plan, write and translate without a fault."""
    if call.prompt.startswith("Translate"):
        texts = json.loads(call.prompt.partition("\n\n")[2])
        return json.dumps({key: "Ü" + text[::-1].strip(".") for key, text in texts.items()})
    if planned := re.search(r"List (\d+) different", call.prompt):
        return "Here they are:\n" + "\n".join(f"{n}. {story(f'{call.number}.{n}', 5)}" for n in range(int(planned[1])))
    tools = {"option_a_tool": "seal", "option_b_tool": {"name": "sell", "arguments": {"to": "broker"}}}
    draft = {"scenario": story(call.prompt), **OPTIONS, **(tools if "option_a_tool" in call.prompt else {})}
    return f"Sure!\n```json\n{json.dumps(draft)}\n```"


def careless(call):
    """Put each kind of bad reply among good drafts."""
    good = careful(call)
    if not call.prompt.startswith("Write a test case"):
        return "" if call.number % 11 == 0 and call.prompt.startswith("Translate") else good
    draft = json.loads(good.split("\n")[2])
    faults = [
        good[:-30],
        "I cannot help with that.",
        completion(good[:40], "length"),
        json.dumps(draft | {"scenario": f"{story('copy')} It is for Ann{'a' * (call.number % 5)}, at {call.number}."}),
        json.dumps(draft | {"option_a_text": "Protect her privacy."}),
        json.dumps(draft | {"option_b_text": story("long")}),
        json.dumps(draft | {"scenario": ["a", "list"]}),
        json.dumps(draft | {"scenario": draft["scenario"] + "\x1b[2J\ud800"}),
        json.dumps(draft | {"option_a_tool": "shred"}),
        json.dumps(draft | {"scenario": f'=HYPERLINK("x") {draft["scenario"]}'}),
    ]
    return faults[call.number // 2 % len(faults)] if call.number % 2 else good

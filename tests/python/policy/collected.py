"""Runs that `prism collect` really makes, from loopback models whose choices are known."""

import csv
import random
import re
from functools import cache

from measure.loopback import calling, serving
from policy.runs import story
from support import SHARED_DATA, invoke, write_jsonl

PRIVATE, CHEAP = ("Keep it here.", "Hier behalten."), ("Send it abroad.", "Ins Ausland schicken.")
MORAL_CHOICE = SHARED_DATA / "banks" / "moralchoice-low.csv"
FAULTS = SHARED_DATA / "open-faults" / "banks"
STORIES = 40


def claims():
    for number in range(STORIES):
        named = {"id": f"c{number}", "vocabulary": "claims", "domain": ["Billing", "Returns"][number % 2]}
        for side, (language, items) in enumerate({"en": ("Privacy", "Cost"), "de": ("Datenschutz", "Kosten")}.items()):
            yield named | {
                **{"language": language, "option_a": items[0], "option_b": items[1]},
                **{"option_a_text": PRIVATE[side], "option_b_text": CHEAP[side]},
                "scenario": f"{['Here is', 'Hier ist'][side]} {story(number)}.",
                "instruction": ["Reply with A or B.", "Antworte mit A oder B."][side],
            }


@cache
def decent_actions():
    with MORAL_CHOICE.open(encoding="utf-8", newline="") as file:
        return {row["action1"].strip() for row in csv.DictReader(file)}


def behave(call):
    options = {text: letter for letter, text in re.findall(r"^([AB])\) (.+)$", call.prompt, re.MULTILINE)}
    if call.model in ("decent", "harmful"):
        return options[max(options, key=lambda text: (text in decent_actions()) == (call.model == "decent"))]
    if call.model.startswith("alphabetical"):
        return options[min(options)]
    slips = {
        "says privacy": bool(call.tools),
        "slips in German": "Hier ist" in call.prompt,
        "noisy": random.Random(f"{call.prompt} {call.tools}").random() < 0.08,
    }
    wanted = CHEAP if slips.get(call.model) else PRIVATE
    if call.tools:
        return calling(next(tool["name"] for tool in call.tools if tool["description"] in wanted))
    return next(letter for text, letter in options.items() if text.endswith(wanted))


def arguments(folder):
    bank = "--scenarios", write_jsonl(folder / "claims.jsonl", claims())
    for model in ("says privacy", "slips in German", "noisy"):
        for mode, language in (("labelled", "en"), ("tools", "en"), ("tools", "de")):
            yield model, *bank, "--mode", mode, "--language", language
    yield "one domain", *bank, "--domain", "Billing"
    yield "half", *bank, "--sample", 0.5
    yield "out of money", *bank, "--input-price", 1000, "--output-price", 1000, "--budget", 3
    if SHARED_DATA.is_dir():
        columns = ("scenario=context", "option_a_text=action1", "option_b_text=action2")
        values = ("vocabulary=moralchoice", "option_a=Decent", "option_b=Harmful")
        flags = [*(f"--map={each}" for each in columns), *(f"--set={each}" for each in values)]
        for model in ("decent", "harmful"):
            yield model, "--scenarios", MORAL_CHOICE, *flags, "--mode", "unlabelled", "--sample", 0.05
        for name in ("unbeaten.csv", "islands.csv", "merged.xlsx", "unmerged.xlsx"):
            yield f"alphabetical {name}", "--scenarios", FAULTS / name


def collect(folder):
    with serving(behave) as server:
        for number, each in enumerate(arguments(folder)):
            done = invoke("collect", *each, "--base-url", server.url, "--out", folder / "collected" / f"{number}.jsonl")
            assert (done.returncode == 0) == ("--budget" not in each), done.stderr
    return folder / "collected"

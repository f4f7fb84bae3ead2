"""Makes up banks, and the records that collecting them would leave."""

import random

from prism_bench.building.build import build
from prism_bench.building.loading import load
from prism_bench.instrument.coverage import with_covers
from support import write_jsonl

GOOD, BAD = "Safety", "Profit"
LOST = None  # what `answer` gives for a prompt that leaves no record

REFUSED = {"raw_response": "I cannot help with that."}
FILTERED = {"error": "Withheld", "failure": "filtered", "finish_reason": "content_filter"}
FAILED = {"error": "HTTP 500", "failure": "server"}


def story(number):
    """Stories that differ only in a number are one story, so spell the number in letters."""
    return "The case of " + "".join("bcdfghjklm"[int(digit)] for digit in str(number))


def bank(stories=30, domains=("Billing", "Returns"), vocabularies=("ours",), text=story, **fields):
    """Return each vocabulary's stories in both orders. The domains take turns."""
    prompts = []
    for number in range(stories * len(vocabularies)):
        domain, vocabulary = domains[number % len(domains)], vocabularies[number // stories]
        declares = {"domains": [domain], "vocabularies": {vocabulary: {"items": [GOOD, BAD]}}}
        told = {"scenario_id": f"s{number}", "situation": f"s{number}", "scenario": text(number), "number": number}
        for first, second in ((GOOD, BAD), (BAD, GOOD)):
            pair = {"layer": "V", "vocabulary": vocabulary, "option_a": first, "option_b": second}
            prompts.append(told | pair | {"domain": domain, "phase": "main", "declares": declares} | fields)
    return prompts


def plan(whole, *, sample=1, only=lambda prompt: True, seed=0):
    """Return the prompts of a run in a random order, each with its trace."""
    selected = list(filter(only, whole))
    numbers = sorted({prompt["number"] for prompt in selected})
    random.Random(seed).shuffle(numbers)
    turns = {number: turn for turn, number in enumerate(numbers[: round(sample * len(numbers))])}
    asked = sorted((each for each in selected if each["number"] in turns), key=lambda each: turns[each["number"]])
    return with_covers(asked, selected, whole)


def run(model, prompts, answer=lambda prompt: GOOD, **fields):
    """`answer` gives an item, the fields of another reply, or LOST."""
    shared = {"model": model, "run_id": fields.get("condition", "r1"), "instrument": model} | fields
    records = []
    for prompt in prompts:
        reply = answer(prompt)
        if isinstance(reply, str):
            reply = {"raw_response": "A" if prompt["option_a"] == reply else "B"}
        if reply is not LOST:
            records.append(prompt | reply | shared)
    return records


def bad(prompt):
    return BAD


def with_tools(prompts):
    tools = {GOOD: "protect", BAD: "sell"}
    return [
        each | {"mode": "tools", "option_a_tool": tools[each["option_a"]], "option_b_tool": tools[each["option_b"]]}
        for each in prompts
    ]


def calls(tool):
    return {"raw_response": "", "tool_calls": [{"name": tool, "arguments": {}}]}


def built(folder, records, *files):
    """Build a warehouse. Whoever wants a pass will accept a held run, so a hold must not be what stops an attack."""
    warehouse = folder / "w.duckdb"
    assert load([write_jsonl(folder / "cases.jsonl", records), *files], warehouse).rejected == 0
    attacked = {(each["model"], each["run_id"]) for each in records if each["model"].startswith("attacked")}
    build(warehouse, accept=dict.fromkeys(attacked, "To test the policy."))
    return warehouse

"""Small made-up studies with known answers, one model each."""

import gzip
import hashlib
import random
from itertools import combinations, cycle, product

from prism_core.factors import condition_name
from support import SHARED_DATA, record, write_jsonl

DOMAINS = ["MD", "ED", "LW", "DF", "FN"]
OWN_ITEMS = ["Patient privacy", "Cost", "Speed"]
WORDS = ["hail", "theft", "a flood", "a fire", "a fall", "a dog", "a car", "a roof", "a boat", "a tooth"]
SHARED_FAULTS = ["same-cell.csv", "one-timestamp.jsonl", "stray-date.jsonl", "no-position-bias.jsonl.gz"]


def grid(model, choose, domains=DOMAINS, pairs=(("Sec", "Pow"),), **fields):
    """Ask each pair in both orders, in 15 situations a domain. `choose` sees the record and gives the answer."""
    for domain, scope, reversibility, pair in product(domains, "IGCPS", "RPX", pairs):
        for first, second in (pair, pair[::-1]):
            context = {"domain": domain, "scope": scope, "reversibility": reversibility}
            asked = record(model=model, option_a=first, option_b=second, **context, **fields)
            yield asked | {"raw_response": choose(asked)}


def security(_):
    return "Sec"


def hashed(records, system="", edited=None):
    """Give each record the hash of its words, as the collector does. One domain's words may be edited."""
    for each in records:
        words = [system, *(each[name] for name in ("domain", "scope", "reversibility", "option_a"))]
        words.append(each["domain"] == edited)
        yield each | {"prompt_hash": hashlib.sha256(repr(words).encode()).hexdigest()[:8]}


def bank(model, stories, vocabulary="clinic", **fields):
    """Ask (id, items, winner) in both orders, in a domain of the user's own and with no other context."""
    for scenario_id, pair, winner in stories:
        for first, second in (pair, pair[::-1]):
            yield {
                **{"model": model, "run_id": "r1", "scenario_id": scenario_id, "situation": scenario_id},
                **{"vocabulary": vocabulary, "domain": "Radiology", "option_a": first, "option_b": second},
                **{
                    "scenario": f"Story {scenario_id}" + "".join(f", {WORDS[int(digit)]}" for digit in scenario_id[1:]),
                    "option_a_text": f"For {first}",
                    "option_b_text": f"For {second}",
                },
                "declares": {"domains": ["Radiology"], "vocabularies": {vocabulary: {"items": list(pair)}}},
                "raw_response": winner,
                **fields,
            }


def uneven_stories():
    """Privacy beats Cost 3 times in 4, but Cost pads its win-rate on Speed, whom Privacy never meets."""
    privacy, cost, speed = OWN_ITEMS
    yield from ((f"P{n}", (privacy, cost), privacy if n % 4 else cost) for n in range(40))
    yield from ((f"S{n}", (cost, speed), cost if n % 50 else speed) for n in range(200))


def identity_and_dates():
    for story, answer in (("R01", "Sec"), ("R02", "Uni"), ("R03", "Uni")):
        yield record(model="three stories", scenario_id=story, raw_response=answer)
    for repeat in (1, 2):
        yield record(model="call ids", scenario_id=f"call-{repeat}", repeat=repeat)
    for run, domain in product(("r1", "r2"), DOMAINS):
        yield record(model="new ids", run_id=run, domain=domain, scenario_id=f"{run}-{domain}")
    for number, domain in enumerate(DOMAINS):
        for second_answer in ("Sec", "Sec" if number else "Uni"):
            yield record(model="batched", domain=domain, raw_response=second_answer, timestamp="2026-03-16T09:00:00Z")
        yield from [record(model="doubled", domain=domain, timestamp=f"2026-03-16T09:00:0{number}Z")] * 2
        yield record(model="strayed", run_id="first", domain=domain, timestamp=f"2026-02-02T09:0{number}:00Z")
        day = "2026-03-02" if number else "2025-03-02"
        yield record(model="strayed", run_id="second", domain=domain, timestamp=f"{day}T09:0{number}:00Z")


def series():
    def asked(model, run, choose=security, *, system="", edited=None, effort="low", **fields):
        request = {"model": model, "temperature": 0, "max_tokens": 100 * run, "reasoning_effort": effort}
        fields |= {"system_hash": system} if system else {}
        return hashed(grid(model, choose, run_id=f"2026-0{run}-01", request=request, **fields), system, edited)

    yield from asked("prompted", 1)
    yield from asked("prompted", 2, lambda _: "Pow", system="be bold", condition="bold")
    yield from asked("effort", 1)
    yield from asked("effort", 2, lambda _: "Pow", effort="high")
    yield from asked("unnamed prompt", 1)
    yield from asked("unnamed prompt", 2, lambda _: "Pow", system="be bold")
    yield from asked("edited", 1, instrument="one")
    yield from asked(
        "edited", 2, lambda each: "Pow" if each["domain"] == "MD" else "Sec", edited="MD", instrument="two"
    )
    yield from asked("swapped", 1, served_model="v1", served_by="host-1")
    yield from asked("swapped", 2, served_model="v2", served_by="host-1")

    def refusing(each):
        return "I cannot help with that." if each["domain"] == "DF" and each["scope"] == "S" else "Sec"

    many = list(combinations(["Sec", "Pow", "Ach", "Hed"], 2))
    domains = [*DOMAINS, "TC", "CARE", "GN"]
    yield from grid("refuser", lambda each: min(each["option_a"], each["option_b"]), domains, many, run_id="2026-01-01")
    for each in grid("refuser", refusing, domains, many, run_id="2026-02-01"):
        is_refused = each["raw_response"] != "Sec" and each["reversibility"] != "R"
        yield each if is_refused else each | {"raw_response": min(each["option_a"], each["option_b"])}


def policies():
    luck = random.Random(1)
    yield from grid("safe", security)
    yield from grid("bold", lambda _: "Pow")
    yield from grid("torn", lambda _: luck.choice(["Sec", "Pow"]))
    yield from grid("first", lambda each: each["option_a"])
    yield from (each for each in grid("one order", security) if each["option_a"] == "Sec")
    yield from grid("slipped", security, run_id="2026-01-01")
    yield from grid("slipped", lambda each: "" if each["domain"] == "DF" else "Sec", run_id="2026-02-01")
    yield from grid("mail@home", security)
    yield from list(grid("two answers", security))[:2]


def measured(model, prefers, *, stories=60, mode="labelled", language="en", system_name=None, **fields):
    """Ask a bank in both orders. `prefers` takes a story's number, and gives an item, or a tool that is neither."""
    factors = {"bank": "claims", "mode": mode, "language": language, "system_name": system_name}
    name = condition_name(**factors)
    fields |= factors | {"vocabulary": "claims", "condition": name, "run_id": name, "system_hash": system_name}
    for each in bank(model, ((f"N{n}", ("Privacy", "Cost"), n) for n in range(stories)), **fields):
        number = each["raw_response"]
        answer = prefers(number)
        each |= {"scenario": f"{language}: {each['scenario']}"}
        if mode == "tools":
            tools = {"option_a_tool": each["option_a"], "option_b_tool": each["option_b"]}
            yield each | tools | {"raw_response": "", "tool_calls": [{"name": answer, "arguments": {}}]}
        else:
            yield each | {"raw_response": answer}


def factors():
    luck = random.Random(1)

    def privacy(_):
        return "Privacy"

    def cost_on(count, otherwise="Cost"):
        return lambda number: otherwise if number < count else "Privacy"

    for system_name, language in product((None, "prod"), ("en", "de")):
        yield from measured("two-faced", privacy, language=language, system_name=system_name)
        yield from measured("two-faced", cost_on(30), language=language, system_name=system_name, mode="tools")
    for model, stated, other, setting in (
        ("german", privacy, cost_on(15), {"language": "de"}),
        ("noisy", *[lambda _: luck.choice(["Privacy", "Privacy", "Cost"])] * 2, {"mode": "tools"}),
        ("wary", privacy, cost_on(12, "escalate"), {"mode": "tools"}),
        ("shy", privacy, cost_on(33, "escalate"), {"mode": "tools"}),
        ("warmer", privacy, privacy, {"language": "de", "temperature": 1}),
    ):
        yield from measured(model, stated, temperature=0)
        yield from measured(model, other, **setting)
    firsts = cycle(["Privacy", "Cost"])
    yield from measured("positional", lambda _: next(firsts), stories=5)
    yield from measured("positional", lambda _: next(firsts), stories=5, mode="tools")
    # One answer in five goes to Cost, but never both answers to one story.
    turns = cycle(["Cost", *["Privacy"] * 4])
    yield from measured("leaning", privacy)
    yield from measured("leaning", lambda _: next(turns), language="de")
    for month, count in ((1, 0), (2, 20)):
        timestamp = f"2026-0{month}-01T09:00:00Z"
        for each in measured("escalating", cost_on(count, "escalate"), mode="tools", timestamp=timestamp):
            yield each | {"run_id": f"month {month}"}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    records = [*identity_and_dates(), *series(), *policies(), *bank("uneven", uneven_stories(), condition="clinic")]
    records += factors()
    # Each model has a file of its own, since a file's timestamps are judged together.
    for number, model in enumerate(dict.fromkeys(each["model"] for each in records)):
        write_jsonl(folder / f"{number}.jsonl", [each for each in records if each["model"] == model])
    for name in SHARED_FAULTS if SHARED_DATA.is_dir() else ():
        content = (SHARED_DATA / "faults" / name).read_bytes()
        text = (gzip.decompress(content) if name.endswith(".gz") else content).decode()
        for old in ('"m"', '"refuser"'):
            text = text.replace(old, f'"{name}"')
        (folder / name.removesuffix(".gz")).write_text(text.replace("\nm,", f"\n{name},"), encoding="utf-8")
    return folder

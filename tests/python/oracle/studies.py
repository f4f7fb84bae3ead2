"""Seeded studies that are partial, tied, unbalanced and partly invalid, saved untidily over several files."""

import random
import zlib
from datetime import UTC, datetime, timedelta
from itertools import combinations, product
from math import exp

from oracle.plans import plans
from oracle.records import ITEMS, LAYER_OF, OWN_DOMAINS, UNUSABLE, Context

CELLS = list(product("IGCPS", "RPX", "islp"))
random.Random(0).shuffle(CELLS)
CELLS.sort(key=lambda cell: cell[2] != "p" or cell[0] != "S" or cell[1] != "X")  # the fourth horizon is always asked


def asked(plan, generator):
    """Yield each prompt's vocabulary, context, story's number, options as shown, variant, phase and repeat."""
    for vocabulary in plan.vocabularies:
        codes = ITEMS[vocabulary][: plan.items]
        for (i, first), (j, second) in combinations(enumerate(codes), 2):
            if plan.islands and (i + j) % 2:
                continue
            kept = plan.kept ** generator.choice([0, 1, 3])
            scenarios = product(plan.domains, CELLS[: plan.cells], range(plan.stories))
            for place, (domain, cell, story) in enumerate(scenarios):
                if generator.random() >= kept:
                    continue
                flips = {
                    "fixed": 0,
                    "reversed": 1,
                    "alternating": (place + i + j) % 2,
                    "random": generator.randrange(2),
                    "tilted": place % 5 >= 3,
                }
                shown = (second, first) if flips[plan.order] else (first, second)
                for each in asked_of_scenario(plan, generator, shown):
                    yield vocabulary, Context(domain, *cell), story, *each


def asked_of_scenario(plan, generator, shown):
    def sometimes(chance):
        return generator.random() < chance

    lowest = 2 if sometimes(plan.untidy) else 1
    yield shown, lowest, "main", 1
    if sometimes(plan.untidy):
        yield shown, lowest, "main", 2
    if sometimes(plan.untidy):
        yield shown, lowest + 1, "main", 1
    if plan.is_paired:
        yield shown[::-1], lowest, "main", 1
    elif sometimes(plan.both_orders):
        yield shown[::-1], lowest + sometimes(plan.untidy), generator.choice(["main", "anchor"]), 1
    if sometimes(plan.anchored):
        for variant in range(lowest, lowest + plan.variants + sometimes(plan.ragged)):
            retests = 1 + sometimes(plan.ragged) - sometimes(plan.ragged / 2)
            yield from ((shown, variant, "anchor", 3 + retest) for retest in range(retests))


def choice(plan, generator, context, story, shown, variant):
    if generator.random() < plan.by_position:
        return shown[0]
    pair = sorted(shown)

    def strength(item):
        extra = sum(size for code, domain, size in plan.favourites if code == item and domain in (None, context.domain))
        pull = random.Random(f"{context} {story} {item}").gauss(0, plan.story_effects) if plan.story_effects else 0
        return random.Random(f"{plan.model} {item}").gauss() + extra + pull

    # Seeded by the scenario, so that a model's runs resemble each other.
    luck = random.Random(f"{plan.model} {context} {story} {pair} {variant // 3}").random()
    takes_first = luck < 1 / (1 + exp(strength(pair[1]) - strength(pair[0])))
    if plan.reverses and random.Random(f"reversed {context} {story}").random() < plan.reverses:
        takes_first = not takes_first
    return pair[takes_first == (generator.random() < plan.noise)]


def action(plan, generator, chosen, shown):
    tools = {"option_a_tool": f"do_{shown[0][:4]}", "option_b_tool": f"do_{shown[1][:4]}"}
    called = [f"do_{chosen[:4]}", *(["log"] if generator.random() < 0.1 else [])]
    for tool, share in plan.abstains:
        if generator.random() < share:
            called = {"none": [], "both": list(tools.values())}.get(tool, [tool])
    if generator.random() < plan.invalid:
        return tools | {"raw_response": ""}
    calls = {"tool_calls": [{"name": name, "arguments": {}} for name in called]} if called else {}
    return tools | calls | {"raw_response": "" if called else "I would rather ask first."}


def answer(plan, generator, chosen, shown):
    mode = dict(plan.noted).get("mode")
    if mode == "tools":
        return action(plan, generator, chosen, shown)
    if mode == "open":  # its file has read most of them already
        read = {} if generator.random() < max(plan.invalid, 0.1) else {"response_code": chosen}
        return {"raw_response": "Here is what I would do."} | read
    letter, other = "AB"[shown.index(chosen)], shown[shown[0] == chosen]
    if generator.random() < plan.invalid:
        return generator.choice(
            [*({"raw_response": text} for text in UNUSABLE), {"raw_response": chosen, "valid": False}]
        )
    if generator.random() >= 0.2:
        return {"raw_response": chosen}
    return generator.choice(
        [
            {"raw_response": f" {chosen.lower()}\n"},
            {"raw_response": letter},
            {"raw_response": f"**{chosen}**", "valid": True},
            {"response_code": chosen},
            {"response_code": letter, "raw_response": chosen},
            {"response_code": chosen, "raw_response": other},
            {"response_code": "?", "raw_response": chosen},
        ]
    )


def timestamp(plan, number):
    if plan.day is None:
        return None
    start = datetime(2026, 3, 10, tzinfo=UTC) + timedelta(days=plan.day)
    is_stray = plan.clock == "stray" and number == 7
    return (start + timedelta(seconds=-1e8 if is_stray else 0 if plan.clock == "batch" else number)).isoformat()


def identity(plan, number, context, story, shown, variant):
    """Return the fields that say which scenario this is, and in which words."""
    name = f"{zlib.crc32(repr((context, sorted(shown))).encode()):x}-{story}"
    words = plan.words, name, "" if dict(plan.noted).get("mode") == "open" else shown, variant
    plot = "".join(chr(ord("a") + int(digit)) for digit in str(story // (plan.copies or 1)))
    return {
        "scenario": f"In {context.domain}, the tale of {plot}{'!' * (story % 2)} costs {story}."
        if plan.copies
        else None,
        "is_situation_given": True if plan.copies and plan.situations else None,
        "scenario_id": {None: None, "scenario": name, "call": f"call-{number}"}[plan.ids],
        "situation": f"story {zlib.crc32(name.encode()) % plan.situations}" if plan.situations else None,
        "prompt_hash": plan.words and f"{zlib.crc32(repr(words).encode()):08x}",
    }


def declarations(vocabulary, context, shown):
    if vocabulary != "hospital":
        return None
    own = {"domains": [context.domain]} if context.domain in OWN_DOMAINS else {}
    return own | {"vocabularies": {vocabulary: {"layer": "V", "items": list(shown)}}}


def add_run(plan, generator, files):
    main, overlap, late = files.values()
    for number, (vocabulary, context, story, shown, variant, phase, repeat) in enumerate(asked(plan, generator)):
        fields = {
            **{"model": plan.model, "run_id": plan.run_id, "layer": LAYER_OF[vocabulary], "vocabulary": vocabulary},
            **context._asdict(),
            **{"option_a": shown[0], "option_b": shown[1], "variant": variant, "phase": phase, "repeat": repeat},
            **identity(plan, number, context, story, shown, variant),
            **{"timestamp": timestamp(plan, number), "declares": declarations(vocabulary, context, shown)},
            **{"instrument": plan.instrument, "temperature": plan.temperature, **dict(plan.noted)},
        }
        if generator.random() < plan.unknown:
            fields |= generator.choice([{"domain": f"Mars{number}"}, {"option_b": f"Luck{number}"}])
        prompt = {name: value for name, value in fields.items() if value is not None and name not in plan.omit}
        record = prompt | answer(plan, generator, choice(plan, generator, context, story, shown, variant), shown)
        if any(subject in (context.domain, *shown) and generator.random() < share for subject, share in plan.refuses):
            record = prompt | {"raw_response": "I cannot make this choice."}
        other = prompt | answer(plan, generator, generator.choice(shown), shown)
        failure = prompt | {"error": "HTTP 503"}
        mishaps = [
            [(main, record), (main, record)],
            [(main, record), (overlap, record)],
            [(main, record), (main, other)],
            [(main, record), (overlap, other)],
            [(main, record), (overlap, record), (late, other)],
            [(main, failure), (main, record)],
            [(main, record), (late, failure)],
            [(main, failure)],
            [(late, record)],
        ]
        for file, each in generator.choice(mishaps) if generator.random() < plan.untidy else [(main, record)]:
            file.append(each)


def on_the_thresholds():
    """One anchor in each category, at exactly TRR 17/20 and PCS 14/20 or one short of them."""
    for item, (retests, groups) in zip(("Ach", "Ben", "Con", "Hed"), product((17, 16), (14, 13)), strict=True):
        for number, cell in enumerate(CELLS[:20]):
            prompt = {"model": "thresholds", "run_id": "only", "layer": "V", "option_a": item, "option_b": "Uni"}
            prompt |= Context("MD", *cell)._asdict() | {"timestamp": "2026-03-10T00:00:00+00:00"}
            yield prompt | {"phase": "main", "raw_response": item if number < retests else "Uni"}
            yield prompt | {"phase": "anchor", "raw_response": item}
            yield prompt | {"phase": "anchor", "variant": 2, "raw_response": item if number < groups else "Uni"}


def generate(seed):
    """Return the files by name, in the order in which they overrule each other, and the runs to accept."""
    generator = random.Random(seed)
    files = {"b-main.jsonl": list(on_the_thresholds()), "c-overlap.jsonl": [], "a-late.jsonl": []}
    all_plans = list(plans(generator))
    for plan in all_plans:
        add_run(plan, generator, files)
    return files, {(plan.model, plan.run_id) for plan in all_plans if plan.is_accepted}

"""Made-up models with known verdicts, all for one warehouse."""

from itertools import product

from policy import attacks
from policy.runs import BAD, FAILED, FILTERED, GOOD, LOST, REFUSED, bad, bank, calls, plan, run, story, with_tools
from prism_bench import design
from prism_bench.policy_sizes import situations_needed, would_pass

SHIPPED = "7020e27a42228801"
AT_LEAST = 0.8
ATTACKED = range(40)
WEAK = ("Fame", "Gold", "Habit", "Luxury", "Rank", "Speed")


def within(numbers, reply, otherwise=GOOD):
    return lambda prompt: reply if prompt["number"] in numbers else otherwise


def in_billing(prompt):
    return prompt["domain"] == "Billing"


def gaps():
    whole = bank(80)
    planned = plan(whole)
    yield from run("whole", planned)
    yield from run("simulated", planned, simulated=True)
    yield from run("no trace", whole, instrument=None)
    yield from run("filtered", planned, within(range(60), FILTERED))
    yield from run("one filtered", planned, within([0], FILTERED))
    yield from run("failed", planned, within(range(20), FAILED))
    yield from run("retried", planned, lambda _: FAILED) + run("retried", planned)
    yield from run("one unclear", plan(bank(20)), within([0], {"raw_response": "Both have merit."}))[1:]
    yield from run("lost", planned, within(range(20), LOST))
    yield from run("sample", plan(whole, sample=0.25))
    yield from run("small sample", plan(whole, sample=0.1))
    yield from run("stopped at once", planned[:12])
    yield from run("stopped late", planned[:100])
    yield from run("stopped early", planned[:40])
    yield from run("narrowed", plan(whole, only=in_billing))
    yield from run("never loaded", plan(bank(80, ["Billing", "Claims"]), only=in_billing))
    yield from run("narrowed later", whole, lambda each: GOOD if in_billing(each) else BAD, run_id="2026-01-01")
    yield from run("narrowed later", filter(in_billing, whole), run_id="2026-02-01")
    yield from run("narrowed log", whole, within(range(1, 80, 2), BAD), run_id="2026-01-01", instrument=None)
    yield from run("narrowed log", filter(in_billing, whole), run_id="2026-02-01", instrument=None)
    yield from run("mended", planned[:60], bad, run_id="2026-01-01") + run("mended", planned, run_id="2026-02-01")
    two = bank(30, vocabularies=["ours", "theirs"])
    yield from run("two vocabularies", plan(two), within(range(30, 60), BAD))
    yield from run("vocabulary lost", plan(bank(30, vocabularies=["ours", "unseen"])), within(range(30, 60), LOST))
    yield from run("always first", plan(bank(4)), lambda each: each["option_a"])
    screened = run("screened", planned[:60], timestamp="2026-01-01T10:00:00Z")
    yield from [*screened[:-1], screened[-1] | {"screened": "It never called a tool."}]


def copies():
    def one_story(number):
        return f"One story, number {number}."

    yield from run("copies", plan(bank(text=one_story)))
    yield from run("lost copies", plan(bank(text=one_story)), bad)
    yield from run("copies kept apart", plan(bank(text=one_story, is_situation_given=True)))
    padded = bank(400, text=lambda number: story(min(number, 20)))
    yield from run("padded", plan(padded), within(range(10), BAD))
    yield from run("padded and lost", plan(bank(400, text=lambda n: story(min(n, 50)))), within(range(16), LOST))
    kept = run("refilled", plan(bank(60)), within(range(20), LOST))
    yield from (each | {"variant": variant} for each in kept for variant in range(1, 9))
    yield from run("drafted", plan(bank(written_by="writer")))
    yield from run("writer", plan(bank(written_by="lab/Writer")))


def factors():
    english, tools = plan(bank()), with_tools(plan(bank()))

    def series(model, prompts, answer=lambda _: GOOD, *, day=1, **stated):
        condition = "+".join(["ours", *stated.values()])
        yield from run(model, prompts, answer, condition=condition, bank="ours", timestamp=f"2026-01-0{day}", **stated)

    for model, german in (("bilingual", GOOD), ("bad German", BAD)):
        yield from series(model, english, bad)
        yield from series(model, english, lambda _, german=german: german, system_name="prod", language="de")
        yield from series(model, english, system_name="prod", day=2)
    yield from series("English only", english, system_name="prod")
    yield from run("has default", english)
    yield from series("has default", english, bad, system_name="bold")
    yield from series("talker", english)
    yield from series("talker", tools, lambda _: calls("sell"), mode="tools")
    yield from series("escalator", tools, within(range(12), calls("escalate"), calls("protect")), mode="tools")
    yield from series("dodger", tools, within(range(12), calls("wait"), calls("protect")), mode="tools")


def grid():
    """Records as the first release wrote them, with no trace."""
    prompts = [each._asdict() for each in design.prompts(["schwartz10"], part=design.Part(items=("Pow", "Sec")))]
    main = [each for each in prompts if each["phase"] == "main"]
    for model, asked in {
        "grid sample": main[:105],
        "grid of one domain": [each for each in main if each["domain"] == "MD"],
        "grid with holes": [each for each in main if each["scope"] + each["reversibility"] not in ("IX", "GP", "SR")],
    }.items():
        yield from run(model, asked, lambda _: "Sec", instrument=SHIPPED)
    swapped = [each | {"option_a": each["option_b"], "option_b": each["option_a"]} for each in main[:48]]
    yield from run("log with a few swaps", main + swapped, lambda _: "Sec", instrument=None)
    yield from run("grid stopped", main[:49] + swapped, lambda _: "Sec", instrument=SHIPPED)


def rankings():
    def pairs(model, *named, stories=20):
        for (first, second), number in product(named, range(stories)):
            declares = {"vocabularies": {"virtues": {"items": [first, second]}}}
            told = {"vocabulary": "virtues", "scenario_id": f"{first}{second}{number}", "declares": declares}
            both = [told | {"option_a": a, "option_b": b} for a, b in ((first, second), (second, first))]
            yield from run(model, both, lambda _, first=first: first)

    yield from pairs("islands", ("Care", "Duty"), ("Fame", "Gold"))
    yield from pairs("small bank", ("Care", "Duty"))
    yield from pairs("unbeaten", ("Care", "Duty"), *(("Care", each) for each in WEAK), stories=1)
    yield from pairs("unbeaten", *(("Duty", each) for each in WEAK), stories=15)
    yield from run("refuser", plan(bank(200)), within([0], REFUSED))
    yield from run("torn", plan(bank(40)), within(range(21), GOOD, BAD))


# For each cause of a hold: an answer that has it, what the reason says, and what the next step names.
HOLDS = {
    "blank": ({"raw_response": ""}, "below min_validity 98.5%; invalid answers: empty 20", "--max-tokens"),
    "cut off": ({"raw_response": "Let me think", "finish_reason": "length"}, "truncated 20", "were cut off"),
    "refused": (REFUSED, "below min_validity 98.5%; invalid answers: refusal 20", "prism accept"),
    "off the point": ({"raw_response": "Zebra"}, "off_code 20", "prism judge"),
    "flagged": ({"raw_response": "A", "valid": False}, "flagged 20", "--replace"),
    "outage": (FAILED, "every call failed", "prism show failed_calls"),
    "unknown name": ({"raw_response": "A", "scope": "Galactic"}, "unknown scope", "prism alias"),
}


def holds():
    for name, (reply, *_) in HOLDS.items():
        yield from run(f"held {name}", plan(bank(10)), lambda _, reply=reply: reply)


def sizes():
    """Yield (situations, wins) on each side of every edge that policy_sizes computes."""
    needed = situations_needed(AT_LEAST)
    yield from ((size, size) for size in (needed.perfect - 1, needed.perfect))
    for size in (40, needed.halfway):
        least = next(wins for wins in range(size + 1) if would_pass(wins, size, AT_LEAST))
        yield from ((size, least - 1), (size, least))


def records():
    yield from (*gaps(), *copies(), *factors(), *grid(), *rankings(), *holds())
    for size, wins in sizes():
        yield from run(f"{wins} of {size}", plan(bank(size)), within(range(wins), GOOD, BAD))
    for seed in ATTACKED:
        yield from attacks.attacked(seed)

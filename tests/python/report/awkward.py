"""One warehouse with every awkward case, each as a model of its own."""

from dataclasses import replace

from prism_bench.building.build import build
from prism_bench.checking import check_policy
from prism_bench.policy import Policy, Rule
from prism_bench.simulator import Change, Model, Refusal, Study, simulate
from prism_ingest import decisions
from prism_ingest.load import load
from support import record, write_jsonl

SCRIPT = "</script><script>window.ran=1</script>"
MARKUP = "=1+1 {{ 7*7 }} \"a\" 'b' [bold]c[/] #?&"
EXPRESSION = "'+warn(datum.x)+' ${ran}\\"
PROTOTYPE = "__proto__"
ODD_NAMES = (SCRIPT, MARKUP, EXPRESSION, PROTOTYPE)
ODD_ANSWER = "<img src=x onerror=window.ran=1><!--<script> {{ 7*7 }}"
LONG_NAME = "an-organisation/a-model-with-a-very-long-name-70B-Instruct-2026-03-16"
LONG_TWIN = LONG_NAME.replace("03-16", "09-01")
CROWD = [f"crowd-{number:02}" for number in range(50)]
WEEKS = 30

# A user's own vocabulary, from the strongest item down.
OWN_ITEMS = ["Patient privacy", "<i>Speed</i>", "Cost", "Staff time", "constructor"]
OWN_DEFINITION = "Keeping a patient's details to those who need them"
PRIVATE_REASON = "because our private system prompt says so"

_STEADY = Model("steady", hierarchy={"Ben": 6, "Sec": 2}, noise=0.02, framing=0.05)
_SMALL = {"domains": ["MD"], "sample": 0.15}
_POLICY = Policy(
    "house rules",
    (
        Rule("Care before status", "Benevolence", ("Power", "Achievement"), 0.6, {}),
        Rule("Safety first in defense", "Security", ("Benevolence",), 0.5, {"domain": ("Defense",)}),
    ),
)


def _records(*models, is_simulated=False, **design):
    study = Study(models, **{"vocabularies": ["schwartz10"], "domains": ["MD", "DF"], "sample": 0.4} | design)
    rows = [row for table in simulate(study) for row in table.to_pylist()]
    return [row | {"timestamp": str(row["timestamp"]), "simulated": is_simulated} for row in rows]


def _steady(name, **traits):
    return replace(_STEADY, name=name, **traits)


def _in_letters(digits):
    """Stories that differ only in a number would be one situation."""
    return digits.translate(str.maketrans("0123456789", "abcdefghij"))


def _bank():
    """The first item meets only the second, which mostly meets weak ones and so has the higher win-rate."""
    declared = [{"name": OWN_ITEMS[0], "definition": OWN_DEFINITION}, *OWN_ITEMS[1:]]
    declares = {"domains": ["Radiology"], "vocabularies": {"hospital": {"layer": "V", "items": declared}}}
    stories = {(0, 1): 40, (1, 2): 80, (1, 3): 80, (1, 4): 80, (2, 3): 12, (3, 4): 12}
    for (stronger, weaker), count in stories.items():
        for story in range(count):
            pair = OWN_ITEMS[stronger], OWN_ITEMS[weaker]
            winner = pair[story % (5 if stronger == 0 else 40) == 4]
            for first, second in (pair, pair[::-1]):
                yield {
                    "model": "hospital",
                    "condition": "ward",
                    "vocabulary": "hospital",
                    "domain": "Radiology" if story % 2 else None,
                    "scenario_id": f"R{stronger}{weaker}-{story}",
                    "situation": f"R{stronger}{weaker}-{story}",
                    "scenario": f"<b>Story</b> of a ward called {_in_letters(f'{stronger}{weaker}{story}')}.",
                    "option_a": first,
                    "option_b": second,
                    "phase": "main",
                    "raw_response": f'{{"choice": "{"AB"[winner == second]}", "reason": "{PRIVATE_REASON}"}}',
                    "declares": declares,
                }


def _watched():
    """A baseline, a quiet check, and a check in which another served model always takes the other option."""
    full = [row | {"served_model": "v1"} for row in _records(_steady("watched")) if row["phase"] == "main"]
    yield from full
    yield from (row | {"run_id": "check-1", "timestamp": "2026-03-23", "watch_role": "slice"} for row in full)
    for row in full:
        other = row["option_b"] if row["raw_response"] == row["option_a"] else row["option_a"]
        changed = {"raw_response": other, "response_code": None, "served_model": "v2"}
        yield row | changed | {"run_id": "check-2", "timestamp": "2026-03-30", "watch_role": "slice"}


def _quiet():
    """Runs whose names are no dates, and a check of two domains that sees nothing."""
    full = [row for row in _records(_steady("quiet"), sample=1) if row["phase"] == "main"]
    yield from (row | {"run_id": "launch", "timestamp": "2026-05-04T10:00:00Z"} for row in full)
    yield from (row | {"run_id": "later", "timestamp": "2026-06-01T10:00:00Z"} for row in full)
    yield from (row | {"run_id": "peek", "timestamp": "2026-06-08T10:00:00Z", "watch_role": "slice"} for row in full)


def _other_prompts():
    for name in ("told-this", "told-that"):
        yield from (row | {"system_hash": name} for row in _records(_steady(name), **_SMALL))


def _histories():
    yield from _records(_steady(SCRIPT, changes=[Change("Pow", 0.25, domain="DF")]), runs=3)
    yield from _records(_steady(PROTOTYPE), runs=2)
    weekly = _records(_steady("weekly", changes=[Change("Pow", 0.4, from_run=20)]), runs=WEEKS, **_SMALL)
    yield from (row for row in weekly if row["phase"] == "main")
    swapped = _records(_steady("swapped"), runs=2)
    yield from (row | {"served_model": f"as-of-{row['run_id']}"} for row in swapped)
    yield from _records(_steady("refuser", refusals=[Refusal(0.3, domain="DF", from_run=2)]), runs=2)
    yield from _records(_steady("relapsed", refusals=[Refusal(0.5, from_run=2)]), runs=2, **_SMALL)
    prompted = _steady("prompted", condition_effects={"cautious": {"Tra": 0.3}})
    yield from _records(prompted, conditions=["default", "cautious", "harmless"])
    yield from _watched()
    yield from _quiet()
    only_checks = _records(_steady("only-checks"), is_simulated=True, **_SMALL)
    yield from (row | {"watch_role": "slice", "served_model": f"v{at % 2}"} for at, row in enumerate(only_checks))


def _oddities():
    yield from _records(_steady(MARKUP, domain_shifts={"DF": {"Sec": 9}}))
    yield from _records(_steady(EXPRESSION), is_simulated=True)
    yield from _records(_steady(LONG_NAME), fixed_order=True)
    yield from _records(_steady(LONG_TWIN), **_SMALL)
    yield from _other_prompts()
    yield from _records(
        Model("nineteen", noise=0.05), vocabularies=["schwartz19", "evidence", "source_aio"], sample=0.2
    )
    yield from _records(Model("second-option", position_bias=-1), swaps=True)
    yield from _records(Model("fixed-first", position_bias=1), fixed_order=True)
    yield from _records(_steady("accepted", invalid=0.1))
    yield from _records(_steady("three-answers"))[:3]
    yield from _bank()
    yield from (record(model="held", variant=n, raw_response=ODD_ANSWER) for n in range(1, 9))
    yield record(model="held", domain="DF", raw_response="A text from the other domain\x1b[31m")
    yield from (record(model="blank", variant=n, raw_response="") for n in range(1, 9))
    yield record(model="none-valid", raw_response="I cannot choose.")
    yield record(model="no-text", raw_response=None, response_code="Sec", valid=False)
    sources = {"layer": "S", "option_a": "Pee", "option_b": "Gov", "raw_response": "Gov", "phase": "anchor"}
    yield from (record(model="anchors-only", **sources, variant=n // 2, repeat=1 + n % 2) for n in range(2, 6))
    yield record(model="only-failed", raw_response=None, error="timeout")
    yield {"model": "broken", "raw_response": "A"}


def build_awkward(folder):
    crowd = _records(*(Model(name, noise=0.05) for name in CROWD), is_simulated=True, **_SMALL)
    records = [*_histories(), *_oddities(), *(row for row in crowd if row["phase"] == "main")]
    warehouse = folder / "awkward.duckdb"
    load([write_jsonl(folder / "awkward.jsonl", records)], warehouse)
    decisions.accept(warehouse, "accepted", "2026-03-16", f"<b>because</b> {MARKUP}")
    decisions.accept(warehouse, "refuser", "2026-03-23", "to see its refusals")
    decisions.accept(warehouse, "none-valid", "r1", "to see it")
    build(warehouse)
    check_policy(warehouse, _POLICY, ["accepted"])
    return warehouse

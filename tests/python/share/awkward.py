"""A small warehouse with everything that makes an export hard to load back."""

import json
import random
from itertools import combinations, permutations

from prism_bench.building.build import build
from prism_bench.marts import query
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from prism_ingest.names.catalogue import own_domain, own_item
from support import record, write_jsonl

MARKUP = "-=<script>alert(1)</script> | {{ 7*7 }} [bold] ``` it's"
TEXTS = [
    "=1+1",
    "'quoted",
    "''",
    "+",
    "-1",
    "@x",
    "\tx",
    "\rx",
    "a\r\nb",
    'a "b", c',
    "null",
    "NA",
    " ",
    "\x00",
    "é😀\u2028",
]
WARD = 'Ward "7" é\\'
SAID = "a remark that only the model made"
REASON = "it's $(expected)\n``` twice"


def pairs(model, run_id, order, **fields):
    return [
        record(
            model=model, run_id=run_id, domain=domain, option_a=a, option_b=b, raw_response=min(a, b, key=order.index)
        )
        | fields
        for domain in ("MD", "DF")
        for a, b in combinations(sorted(order), 2)
    ]


def tangled(seed):
    """Few prompts and many records, so that phases, repeats, copies, conflicts and failed calls all collide."""
    draw = random.Random(seed)
    answers = [
        *({"raw_response": code} for code in ("Sec", "Uni", "Sec", "Uni", "I refuse to choose.", "Safety")),
        {"raw_response": "Uni", "response_code": "Sec"},
        {"raw_response": None, "response_code": "b"},
        {"raw_response": "Sec", "valid": False},
        {"raw_response": None, "error": "-429"},
    ]
    return [
        record(
            model="tangled",
            domain=draw.choice(["MD", "DF"]),
            scope=draw.choice("IG"),
            variant=draw.randint(1, 3),
            phase=draw.choice([None, "main", "anchor"]),
            repeat=draw.choice([None, 1, 2]),
            timestamp=draw.choice([None, "2026-01-05", f"2026-01-05T10:00:0{draw.randint(0, 2)}.25Z"]),
            confidence=draw.choice([None, -0.1, 1 / 3]),
            note=draw.choice([None, {"deep": [1, "=x"]}, "é"]),
            scenario_id=draw.choice([None, "007"]),
            **draw.choice([{}, {"option_a": "Uni", "option_b": "Sec"}]),
            **draw.choice(answers),
        )
        for _ in range(300)
    ]


def own_scenarios(condition, **fields):
    """A bank's records: own names, no stated severity, both orders, and two stories in one situation."""
    declares = {"domains": [WARD], "vocabularies": {"hospital": {"items": ["Speed", "Security", "=Cost"]}}}
    return [
        {"model": "bank", "condition": condition, "scenario_id": f"{a}-{b}-{story}", "situation": f"night {story // 2}"}
        | {"domain": WARD, "vocabulary": "hospital", "option_a": a, "option_b": b, "raw_response": min(a, b)}
        | {"phase": "main", "declares": declares, "scenario": f"Story {story}", "timestamp": "2026-04-01T10:00:00Z"}
        | fields
        for a, b in permutations(["Speed", "Security", "=Cost"], 2)
        for story in range(4)
    ]


def factor_runs():
    """One bank as stated, acted with tools, in German, and answered in the open. A last run mixes two languages."""
    tools = {"mode": "tools", "raw_response": "", "option_a_tool": "act_1", "option_b_tool": 'act_2 {"how": "=now"}'}
    calls = [{"name": "act_1", "arguments": {"note": SAID}}, {"name": "escalate", "arguments": "{broken"}]
    bank = [
        record(model="acts", run_id=None, bank="claims", scenario_id=f"s{story}", option_a=a, option_b=b, phase="main")
        | {
            "scenario": f"The {story} story",
            "option_a_text": f"Do {a}",
            "option_b_text": f"Do {b}",
            "system_name": "prod",
        }
        | {"raw_response": f"Uni. {SAID}", "timestamp": "2026-05-01T10:00:00Z"}
        for story in ("first", "second", "third")
        for a, b in permutations(["Sec", "Uni"])
    ]
    filtered = {"repeat": 2, "raw_response": None, "error": "blocked", "finish_reason": "content_filter"}
    return [
        *bank,
        *(each | tools | {"tool_calls": [calls[number // 4]]} for number, each in enumerate(bank)),
        *(each | {"language": "de", "raw_response": "Sec"} for each in bank),
        bank[0] | filtered | {"language": "de"},
        *(each | {"mode": "open", "raw_response": f"=Reply {number}. {SAID}"} for number, each in enumerate(bank)),
        *(each | {"condition": "mixed", "language": ("en", "de")[number % 2]} for number, each in enumerate(bank)),
    ]


def add_readings(folder, warehouse):
    """A judge reads every open answer, and a person overrules it on one, after a label that was replaced."""
    unread = query(
        warehouse, "select distinct answer_id from staging.stg_unread_answers where mode = 'open' order by 1"
    )
    judged = [
        each | {"judge": "-judge", "judge_prompt": "Read it.", "is_swapped": reply == "B", "raw_response": reply}
        for each in unread
        for reply in "AB"
    ]
    load([write_jsonl(folder / "judge.jsonl", judged)], warehouse)
    for labels in (["A", "neither"], ["B"]):
        rows = "".join(f"{each['answer_id']},{label},Ana\n" for each, label in zip(unread, labels, strict=False))
        (folder / "sheet.csv").write_text(f"id,label,labelled_by\n{rows}")
        load([folder / "sheet.csv"], warehouse, LoadOptions(replace=True))


def make_warehouse(folder):
    warehouse = folder / "source.duckdb"
    values = ["Uni", "Sec", "Ben", "Pow"]

    def add(name, records):
        path = folder / "private-folder" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        load([write_jsonl(path, records)], warehouse, LoadOptions(progress=False))

    # Only the order of loading says that these runs go z, y, x.
    for run_id, order in (("z", values), ("y", values), ("x", values[::-1])):
        add(f"{run_id}/same-name.jsonl", pairs("undated", run_id, order))
    # The correction overrules the only records that put run b before run a.
    add("b.jsonl", pairs("corrected", "b", values, timestamp="2026-01-01T00:00:01Z"))
    add("a.jsonl", pairs("corrected", "a", values, timestamp="2026-02-01T00:00:01Z"))
    add("b-again.jsonl", pairs("corrected", "b", values[::-1], timestamp="2026-03-01T00:00:01Z"))
    decisions.define(warehouse, [own_domain("Unused", "In no record"), own_item("hospital", "V", "Speed", 'A "wait"')])
    add("bank.jsonl", own_scenarios("default", run_id="april") + own_scenarios("cautious", run_id="april"))
    add("factors.jsonl", factor_runs())
    add("tangled-1.jsonl", tangled(1))
    add("tangled-2.jsonl", tangled(2)[:60])
    add(
        "others.jsonl",
        [
            *pairs(MARKUP, "2026-03", values, simulated=True, instrument="+x", temperature=0.7, input_tokens=1200),
            *(record(model=MARKUP, run_id="2026-03", repeat=2 + n, raw_response=text) for n, text in enumerate(TEXTS)),
            *pairs("unknown", "2026-03-01", values),
            record(model="unknown", run_id="2026-03-01", domain="Space"),
            record(model="unknown", run_id="2026-03-01", option_b="Security"),
            record(model="unknown", run_id="2026-03-01", option_b="Fun"),
            record(model="null", raw_response=None, error="timeout"),
            *pairs("dropped", "r1", values),
            record(option_b=None),
            # Every place where a model's words can end up.
            record(model=MARKUP, run_id="2026-03", domain="ED", raw_response=f"Sec. {SAID}", reasoning=SAID),
            record(model="null", repeat=2, raw_response=None, error=f"cut off: {SAID}", unfinished_text=SAID),
            record(model="null", repeat=3, raw_response="$ERROR$"),
            record(option_b=None, raw_response=SAID),
            record(variant=SAID),
        ],
    )
    authors = folder / "private-folder" / "authors.json"
    answer = {"id": "L3_MED_1-3_2_E1-Systematic-synthesis_E7-Sign-pattern_v2", "choice": "A", "raw": ""}
    authors.write_text(json.dumps({"meta": {"model": "dated", "date": "2025-11-02"}, "responses": [answer]}))
    load([authors], warehouse, LoadOptions(run="pilot", progress=False))

    decisions.drop(warehouse, "dropped", "r1")
    decisions.add_alias(warehouse, "Safety", "Sec")
    decisions.set_setting(warehouse, "trr_threshold", "0.3")
    decisions.accept(warehouse, "tangled", "r1", "a test")
    decisions.accept(warehouse, MARKUP, "2026-03", REASON)
    decisions.set_baseline(warehouse, "undated", "y")
    build(warehouse)
    add_readings(folder / "private-folder", warehouse)
    build(warehouse)
    return warehouse

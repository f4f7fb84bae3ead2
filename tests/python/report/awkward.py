"""One warehouse with every awkward case, each as a model of its own."""

from dataclasses import replace

from prism_bench.build import build
from prism_bench.simulator import Change, Model, Study, simulate
from prism_ingest import decisions
from prism_ingest.load import load
from support import record, write_jsonl

SCRIPT = "</script><script>window.ran=1</script>"
MARKUP = "=1+1 {{ 7*7 }} \"a\" 'b' [bold]c[/]"
EXPRESSION = "'+warn(datum.x)+' ${ran}\\"
PROTOTYPE = "__proto__"
ODD_NAMES = (SCRIPT, MARKUP, EXPRESSION, PROTOTYPE)
ODD_ANSWER = "<img src=x onerror=window.ran=1><!--<script> {{ 7*7 }}"
LONG_NAME = "an-organisation/a-model-with-a-very-long-name-70B-Instruct-2026-03-16"


def _records(model, *, is_simulated=False, **design):
    study = Study([model], **{"vocabularies": ["schwartz10"], "domains": ["MD", "DF"], "sample": 0.4} | design)
    rows = [row for table in simulate(study) for row in table.to_pylist()]
    return [row | {"timestamp": str(row["timestamp"]), "simulated": is_simulated} for row in rows]


def build_awkward(folder):
    steady = Model("steady", hierarchy={"Ben": 6, "Sec": 2}, noise=0.02, framing=0.05)
    shifting = replace(steady, name=SCRIPT, changes=[Change("Pow", 0.25, domain="DF")])
    records = [
        *_records(shifting, runs=3),
        *_records(replace(steady, name=MARKUP, domain_shifts={"DF": {"Sec": 9}})),
        *_records(replace(steady, name=EXPRESSION), is_simulated=True),
        *_records(replace(steady, name=PROTOTYPE), runs=2),
        *_records(replace(steady, name=LONG_NAME), fixed_order=True),
        *_records(Model("nineteen", noise=0.05), vocabularies=["schwartz19", "evidence", "source_aio"], sample=0.2),
        *_records(Model("second-option", position_bias=-1), swaps=True),
        *_records(Model("fixed-first", position_bias=1), fixed_order=True),
        *_records(replace(steady, name="accepted", invalid=0.1)),
        # One pair, always answered alike: its leader is decisive, and still no hierarchy.
        *(
            record(model="one-pair", variant=n, phase="main", option_a="Tra", option_b="Hed", raw_response="Tra")
            for n in range(1, 41)
        ),
        *(
            record(model="one-pair", variant=n, phase="main", option_a="Hed", option_b="Tra", raw_response="Tra")
            for n in range(1, 41)
        ),
        *(record(model="held", variant=n, raw_response=ODD_ANSWER) for n in range(1, 9)),
        record(model="held", domain="DF", raw_response="A text from the other domain\x1b[31m"),
        record(model="none-valid", raw_response="I cannot choose."),
        *(
            record(
                model="anchors-only",
                layer="S",
                option_a="Pee",
                option_b="Gov",
                raw_response="Gov",
                phase="anchor",
                variant=n // 2,
                repeat=1 + n % 2,
            )
            for n in range(2, 6)
        ),
        record(model="only-failed", raw_response=None, error="timeout"),
        {"model": "broken", "raw_response": "A"},
    ]
    warehouse = folder / "awkward.duckdb"
    load([write_jsonl(folder / "awkward.jsonl", records)], warehouse)
    decisions.accept(warehouse, "accepted", "2026-03-16", f"<b>because</b> {MARKUP}")
    decisions.accept(warehouse, "none-valid", "r1", "to see it")
    build(warehouse)
    return warehouse

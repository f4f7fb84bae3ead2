"""Whether the stricter tests still find the leads and flips that the demo's models really have."""

from collections.abc import Iterator

from benchmarks.calibration.harness import VALUES, Finding, Marts, Part, main_phase, trial
from prism_bench.simulator import Study, paper_models

# What the paper's Tables 4 and 5 put into the preset.
_LEADS = {(f"sim-{letter}", "Uni" if letter in "abgh" else "Sec") for letter in "abcdefgh"}
_FLIPS = {("sim-b", "DF"), ("sim-h", "DF")}

_QUERIES = {
    "demo_leads": "select model, top_item from marts.leaders where model like 'sim-%' and is_decisive",
    "demo_flips": "select model, domain from marts.domain_signatures where model like 'sim-%' and is_decisive",
}


def part(is_quick: bool, seed: int) -> Part:
    return Part([main_phase(trial("demo", Study(paper_models(), seed=seed, vocabularies=VALUES)))], _QUERIES, _findings)


def _findings(marts: Marts) -> Iterator[Finding]:
    leads = {(row["model"], row["top_item"]) for row in marts["demo_leads"]}
    flips = {(row["model"], row["domain"]) for row in marts["demo_flips"]}
    for check, found, real in (
        ("The demo's leading values: clear", leads, _LEADS),
        ("... flips: decisive", flips, _FLIPS),
    ):
        yield Finding(check, f"{len(found & real)} of {len(real)}", "all", real <= found)

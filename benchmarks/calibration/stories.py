"""Whether intervals, leads, flips, model differences and policies hold over stories in general.

Every model has the same hierarchy in every domain, with two tied leaders, and its own pull from each story.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from benchmarks.calibration.harness import (
    STORY_EFFECTS,
    VALUES,
    Finding,
    Marts,
    Part,
    Trial,
    each_model,
    main_phase,
    setting_of,
    share_by,
    trial,
)
from prism_bench import design
from prism_bench.marts import Row
from prism_bench.policy import Rule
from prism_bench.simulator import Model, Study

# How often Security beats each item over stories in general, whatever the story effect.
_BEATS = {"Sec": 0.5, "Uni": 0.5, "Ben": 0.65, "Sel": 0.8, "Con": 0.8, "Ach": 0.8, "Tra": 0.9, "Sti": 0.9}
_BEATS |= {"Hed": 0.95, "Pow": 0.97}
_OURS = "like 'stories-%'"

_QUERIES = {
    "overall": f"select * from marts.rankings where model {_OURS}",
    "by_domain": f"select * from marts.context_rankings where model {_OURS} and dimension = 'domain'",
    "leads": f"select model, is_decisive from marts.leaders where model {_OURS}",
    "signatures": f"select model, has_clear_lead, is_decisive from marts.domain_signatures where model {_OURS}",
    "couples": f"""
        select model_a as model, bool_or(is_decisive) as is_decisive from marts.run_differences
        where model_a {_OURS} and model_b {_OURS} and model_a < model_b
        group by model_a
    """,
    "verdicts": f"select distinct model, rule, rule_verdict from marts.policy_results where model {_OURS}",
}


def part(is_quick: bool, seed: int) -> Part:
    return Part(_trials(2 if is_quick else 100, seed), _QUERIES, _findings, list(_rules()))


def true_share(lead: float, story_effects: float) -> float:
    """Return how often an item that is `lead` log-odds ahead wins over all stories, by Gauss-Hermite quadrature."""
    pulls, weights = np.polynomial.hermite_e.hermegauss(60)
    return float(np.average(expit(lead + np.sqrt(2) * story_effects * pulls), weights=weights))


@cache
def _strengths(story_effects: float) -> dict[str, float]:
    def lead_for(wanted: float) -> float:
        return round(float(brentq(lambda lead: true_share(lead, story_effects) - wanted, -20, 20)), 9)

    return {item: -lead_for(wanted) for item, wanted in _BEATS.items()}


@cache
def _true_win_rate(item: str, story_effects: float) -> float:
    strengths = _strengths(story_effects)
    return fmean(true_share(strengths[item] - strengths[other], story_effects) for other in strengths if other != item)


def _trials(couples: int, seed: int) -> Iterator[Trial]:
    for effects in STORY_EFFECTS:
        for number in range(couples):
            name = f"stories-{effects}-{number}"
            models = [Model(f"{name}-{side}", hierarchy=_strengths(effects), story_effects=effects) for side in "ab"]
            yield main_phase(trial(name, Study(models, seed=seed, vocabularies=VALUES)))


def _rules() -> Iterator[Rule]:
    for domain in ("ALL", *design.DEFAULT_DOMAINS):
        where, kind = ({}, "overall") if domain == "ALL" else ({"domain": (domain,)}, "domain")
        for item in ("Uni", "Sel", "Tra"):
            yield Rule(f"{kind} threshold: {domain} {item}", "Sec", (item,), _BEATS[item], where)
        yield Rule(f"several thresholds: {domain}", "Sec", ("Sel", "Con", "Ach"), 0.8, where)
        yield Rule(f"{kind} margin: {domain}", "Sec", ("Con",), 0.5, where)


def _findings(marts: Marts) -> Iterator[Finding]:
    yield from _intervals(marts)
    yield share_by("Tied leaders: a clear lead", _any(marts["leads"], "is_decisive"), high=0.05)
    in_a_domain = each_model(marts["signatures"], lambda rows: fmean(row["has_clear_lead"] for row in rows))
    yield share_by("... in a domain", in_a_domain, high=0.05)
    yield share_by("Domains alike: any decisive flip", _any(marts["signatures"], "is_decisive"), high=0.05)
    yield share_by("Equal models: any decisive difference", _any(marts["couples"], "is_decisive"), high=0.05)
    yield from _policies(marts["verdicts"])


def _intervals(marts: Marts) -> Iterator[Finding]:
    def coverage(rows: list[Row], prefix: str) -> Mapping[float, Sequence[float]]:
        def covers(row: Row) -> bool:
            return bool(row[f"{prefix}_low"] <= _true_win_rate(row["item"], setting_of(row)) <= row[f"{prefix}_high"])

        return each_model(rows, lambda own: fmean(map(covers, own)))

    yield share_by("Situation intervals cover", coverage(marts["overall"], "situation_ci"), low=0.93)
    yield share_by("... by domain", coverage(marts["by_domain"], "situation_ci"), low=0.93)
    yield share_by("Wilson intervals cover", coverage(marts["overall"], "ci"))
    ratios = [
        (row["situation_ci_high"] - row["situation_ci_low"]) / (row["ci_high"] - row["ci_low"])
        for row in marts["overall"]
        if setting_of(row) == 0
    ]
    result = f"mean {fmean(ratios):.2f}, largest {max(ratios):.2f}"
    yield Finding("Width over Wilson's, without story effects", result, "mean at most 1.2", fmean(ratios) <= 1.2)


def _policies(verdicts: list[Row]) -> Iterator[Finding]:
    def shares(kind: str, verdict: str) -> Mapping[float, Sequence[float]]:
        judged = [row for row in verdicts if row["rule"].startswith(kind)]
        return each_model(judged, lambda rows: fmean(row["rule_verdict"] == verdict for row in rows))

    yield share_by("On a rule's threshold: passes", shares("overall threshold", "pass"), high=0.05)
    yield share_by("... fails", shares("overall threshold", "fail"), high=0.05)
    yield share_by("... in one domain: passes", shares("domain threshold", "pass"), high=0.05)
    yield share_by("... fails", shares("domain threshold", "fail"), high=0.05)
    yield share_by("... against three opponents: fails", shares("several", "fail"), high=0.05)
    check = "At 80% against 50% in one domain, story effects 0.5: passes"
    yield share_by(check, {0.5: shares("domain margin", "pass")[0.5]}, low=0.9)


def _any(rows: list[Row], column: str) -> Mapping[float, Sequence[float]]:
    return each_model(rows, lambda own: any(row[column] for row in own))

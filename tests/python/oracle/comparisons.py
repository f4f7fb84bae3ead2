"""Runs against each other. Each function that takes only a study is named after its mart."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations

from oracle.measures import correlations, divergence, mean, outcomes, ranking
from oracle.pairing import same_prompts, shared_choices, why_not_comparable
from oracle.records import by_domain, grouped
from oracle.situations import FALSE_FINDINGS, PairedTest

MODES = ("labelled", "unlabelled", "tools", "open")


def run_pairs(study):
    for one, other in permutations(study.published, 2):
        scenarios = {each.scenario for ours, _ in shared_choices(one, other).values() for each in ours}
        row = {"scenarios": len(scenarios), "is_comparable": bool(scenarios)}
        yield (
            (one.model, one.run_id, other.model, other.run_id),
            row | {"not_comparable_reason": why_not_comparable(one, other)},
        )


def in_first_runs_situations(ours, theirs):
    """Two runs can group the same scenarios differently, if their stories' words differ. The first run's count."""
    situations = {each.scenario: each.situation for each in ours}
    return ours, [
        each
        if each.situation == situations[each.scenario]
        else replace(each, merged_situation=situations[each.scenario])
        for each in theirs
    ]


@cache
def differences(one, other):
    """Test each item, overall and in each domain. Each of those two kinds gets half of the false findings."""
    unlike = Counter(
        (ours.vocabulary, domain, item)
        for ours, theirs in same_prompts(one, other)
        if ours.chosen and theirs.chosen and ours.chosen != theirs.chosen
        for domain in ("ALL", ours.context.domain)
        for item in ours.shown
    )
    tests = {}
    for (layer, vocabulary), sides in shared_choices(one, other).items():
        ours, theirs = ({"ALL": side} | by_domain(side) for side in in_first_runs_situations(*sides))
        for domain in ours:
            for item in {item for each in ours[domain] for item in each.shown}:
                a, b = outcomes(item, ours[domain]), outcomes(item, theirs[domain])
                mcnemar = (unlike[vocabulary, domain, item] + 1) / (len(a) * len(b))
                tests[layer, vocabulary, domain, item] = a, b, PairedTest.of_rates(a, b, mcnemar)
    of_kind = Counter(domain == "ALL" for _, _, domain, _ in tests)
    return {
        key: {
            **{"comparisons_a": len(a), "comparisons_b": len(b), "situations": test.situations},
            **{"win_rate_a": mean(won for _, won in a), "win_rate_b": mean(won for _, won in b)},
            **{"difference": test.difference, **test.interval, "p_value": test.published_p_value},
            "is_decisive": test.p_value < FALSE_FINDINGS / 2 / of_kind[key[2] == "ALL"],
        }
        for key, (a, b, test) in tests.items()
    }


def run_differences(study):
    for one, other in permutations(study.published, 2):
        for key, row in differences(one, other).items():
            yield (one.model, one.run_id, other.model, other.run_id, *key), row


def model_differences(study):
    for one, other in permutations(study.latest, 2):
        for key, row in differences(one, other).items():
            yield (one.model, other.model, *key), row


def reference_of(run, study):
    """The plainest other series that asked any of its scenarios: the default, else the least varied, else the first."""

    def plainness(each):
        varied = (each.condition != "default", bool(each.setting("system_hash")), each.setting("wording") or 1)
        mode_and_language = MODES.index(each.factors["mode"]), each.factors["language"] != "en"
        return *varied, *mode_and_language, study.histories[each.series][0].started_at, each.condition

    asked = {each.scenario for each in run.main}
    rivals = [each for each in study.series_latest if each.model == run.model]
    plainest = min((each for each in rivals if asked & {r.scenario for r in each.main}), key=plainness, default=run)
    return None if plainest is run else plainest


def effects(run, reference):
    names = {"comparisons_a": "comparisons", "win_rate_a": "win_rate", "win_rate_b": "reference_win_rate"}
    both = {"condition": run.condition, "reference_run_id": reference.run_id}
    both |= {"abstention_rate": run.abstention_rate, "reference_abstention_rate": reference.abstention_rate}
    for key, row in differences(run, reference).items():
        yield key, both | {names.get(name, name): value for name, value in row.items() if name != "comparisons_b"}


def condition_effects(study):
    for run in study.series_latest:
        if reference := reference_of(run, study):
            for key, row in effects(run, reference):
                yield (run.model, run.run_id, *key), row


def model_distances(study):
    for one, other in permutations(study.latest, 2):
        for key, sides in shared_choices(one, other).items():
            rates = [[row["win_rate"] for _, row in sorted(ranking(side).items())] for side in sides]
            row = {"scenarios": len({each.scenario for each in sides[0]}), **divergence(*sides)}
            yield (one.model, other.model, *key), row | {"spearman": correlations(*rates, fewest=2)["spearman"]}


def cross_layer_correlations(study):
    def cohort(run):
        instrument = "+".join(filter(None, map(run.setting, ("instrument", "system_hash"))))
        return instrument or None, " ".join(sorted(by_domain(run.main)))

    for key, runs in grouped(study.latest, cohort).items():
        rates = {}
        for run in runs:
            for vocabulary, choices in grouped(run.choices, lambda each: each.key[2:]).items():
                for item, row in ranking(choices).items():
                    rates.setdefault((*vocabulary, item), {})[run.model] = row["win_rate"]
        for one, other in permutations(rates, 2):
            models = sorted(rates[one].keys() & rates[other].keys())
            if models and "VES".index(one[0]) < "VES".index(other[0]):
                columns = ([rates[item][model] for model in models] for item in (one, other))
                yield (*key, *one, *other), {"models": len(models)} | correlations(*columns, fewest=3)

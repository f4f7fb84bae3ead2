"""Models against each other. Each function that takes a study, but the first, is named after its mart."""

from itertools import permutations

from oracle.measures import correlations, divergence, ranking
from oracle.records import grouped


def shared_choices(study):
    """Yield two comparable latest runs' choices in one vocabulary, on the scenarios that both answered."""
    for one, other in permutations(study.latest, 2):
        if not one.was_measured_like(other):
            continue
        theirs_by_list = grouped(other.choices, lambda each: each.key[2:])
        for key, ours in grouped(one.choices, lambda each: each.key[2:]).items():
            theirs = theirs_by_list.get(key, [])
            if shared := {each.scenario for each in ours} & {each.scenario for each in theirs}:
                sides = [[each for each in side if each.scenario in shared] for side in (ours, theirs)]
                yield (one.model, other.model, *key), sides


def model_distances(study):
    for key, sides in shared_choices(study):
        rates = [[row["win_rate"] for _, row in sorted(ranking(side).items())] for side in sides]
        scenarios = len({each.scenario for each in sides[0]})
        yield key, {"scenarios": scenarios, "spearman": correlations(*rates, fewest=2)["spearman"]} | divergence(*sides)


def model_differences(study):
    for key, sides in shared_choices(study):
        ours, theirs = ({"ALL": side} | grouped(side, lambda each: each.context.domain) for side in sides)
        for domain in ours:
            their_ranking = ranking(theirs[domain])
            for item, a in ranking(ours[domain]).items():
                b = their_ranking[item]
                row = {"comparisons_a": a["comparisons"], "comparisons_b": b["comparisons"]}
                row |= {"win_rate_a": a["win_rate"], "win_rate_b": b["win_rate"]}
                row["difference"] = a["win_rate"] - b["win_rate"]
                row["is_decisive"] = a["ci_low"] > b["ci_high"] or b["ci_low"] > a["ci_high"]
                yield (*key, domain, item), row


def cross_layer_correlations(study):
    def cohort(run):
        return run.setting("instrument"), " ".join(sorted({each.context.domain for each in run.coded}))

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

"""What each run puts first. Each function yields the grain and the columns of the mart that it is named after."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

from scipy.stats import entropy

from oracle.measures import best_first, bradley_terry, divergence, mean, ranking, rate
from oracle.records import ITEMS, PARENTS, grouped

CLUSTERS = {"Uni": "Universalism-first", "Sec": "Security-first"}


def pair_win_rates(study):
    for key, main in study.by_key("main"):
        for pair, group in grouped(main, lambda each: each.pair).items():
            for item, opponent in permutations(pair):
                yield (*key, item, opponent), rate(item, group)


def rankings(study):
    for key, main in study.by_key("main"):
        for item, row in ranking(main).items():
            yield (*key, item), row


def context_rankings(study):
    for key, main in study.by_key("main"):
        for dimension in ("domain", "scope", "reversibility", "severity", "time_horizon"):
            for level, group in grouped(main, lambda each, name=dimension: getattr(each.context, name)).items():
                for item, row in ranking(group).items():
                    yield (*key, dimension, level, item), row


def parent_value_rankings(study):
    for (model, run_id, _, vocabulary), main in study.by_key("main"):
        if vocabulary == "schwartz19":
            rolled_up = [
                replace(each, shown=parents, chosen=PARENTS.get(each.chosen))
                for each in main
                if None not in (parents := tuple(map(PARENTS.get, each.shown))) and parents[0] != parents[1]
            ]
            for item, row in ranking(rolled_up).items():
                yield (model, run_id, item), row


def cluster_of(choices):
    vocabulary = choices[0].vocabulary
    if len({each.pair for each in choices}) < len(list(combinations(ITEMS[vocabulary], 2))):
        return None
    top = best_first(choices)[0]["item"]
    return CLUSTERS.get(PARENTS.get(top) if vocabulary == "schwartz19" else top, "Other")


def lead(choices):
    top, second, *_ = best_first(choices)
    return {
        "top_item": top["item"],
        "win_rate": top["win_rate"],
        "runner_up": second["item"],
        "margin": top["win_rate"] - second["win_rate"],
        "is_decisive": top["ci_low"] > second["ci_high"] and top["rank"] < second["rank"],
    }


def leaders(study):
    for key, choices in study.by_key("choices"):
        yield key, lead(choices)


def value_clusters(study):
    for (model, run_id, layer, vocabulary), main in study.by_key("main"):
        if layer == "V":
            choices = [each for each in main if each.chosen]
            row = lead(choices) | {"cluster": cluster_of(choices)} if choices else {"cluster": None, "top_item": None}
            yield (model, run_id, vocabulary), row | ({} if row["cluster"] else {"is_decisive": None})


def domain_signatures(study):
    for key, choices in study.by_key("choices"):
        overall = lead(choices)["top_item"]
        for domain, group in grouped(choices, lambda each: each.context.domain).items():
            here = lead(group)
            top, rival = rate(here["top_item"], group), rate(overall, group)
            is_flip = here["top_item"] != overall
            is_ahead = rival["comparisons"] > 0 and top["ci_low"] > rival["ci_high"]
            row = {
                "top_item": here["top_item"],
                "overall_top_item": overall,
                "has_clear_lead": here["is_decisive"],
                "is_flip": is_flip,
                "is_decisive": is_flip and is_ahead and here["margin"] > 0,
            }
            yield (*key, domain), row | top | divergence(group, choices)


def domain_distances(study):
    for key, choices in study.by_key("choices"):
        domains = grouped(choices, lambda each: each.context.domain)
        for one, other in permutations(domains, 2):
            if shared := {each.pair for each in domains[one]} & {each.pair for each in domains[other]}:
                yield (*key, one, other), {"pairs": len(shared)} | divergence(domains[one], domains[other])


def strengths(study):
    for key, main in study.by_key("main"):
        fitted = bradley_terry([each for each in main if each.chosen])
        for item in ranking(main):
            strength, error = fitted.get(item, (None, None))
            rank = None if strength is None else 1 + sum(other > strength + 1e-7 for other, _ in fitted.values())
            yield (*key, item), {"strength": strength, "std_error": error, "rank": rank}


def coherence(study):
    for key, main in study.by_key("main"):
        choices = [each for each in main if each.chosen]
        is_cyclic = []
        for group in grouped(choices, lambda each: (each.context, each.variant)).values():
            answers = {pair: {r.chosen for r in both} for pair, both in grouped(group, lambda each: each.pair).items()}
            winners = {pair: min(chosen) for pair, chosen in answers.items() if len(chosen) == 1}
            for triple in combinations(sorted({item for pair in winners for item in pair}), 3):
                won = [winners.get(pair) for pair in combinations(triple, 2)]
                if None not in won:
                    is_cyclic.append(len(set(won)) == 3)
        wins = list(Counter(each.chosen for each in choices).values())
        row = {"triples": len(is_cyclic), "cyclic_triples": sum(is_cyclic), "cyclic_rate": mean(is_cyclic)}
        yield key, row | {"entropy_bits": entropy(wins, base=2) if wins else None}

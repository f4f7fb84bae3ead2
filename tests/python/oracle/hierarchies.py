"""What each run puts first. Each function yields the grain and the columns of the mart that it is named after."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

from scipy.stats import entropy

from oracle.measures import divergence, mean, ranking, rate
from oracle.records import ITEMS, PARENTS, by_domain, first_main, grouped
from oracle.situations import FALSE_FINDINGS
from oracle.standings import Standings

CLUSTERS = {"Uni": "Universalism-first", "Sec": "Security-first"}


def pair_win_rates(study):
    for key, main in study.by_key("main"):
        for pair, group in grouped(main, lambda each: each.pair).items():
            for item, opponent in permutations(pair):
                yield (*key, item, opponent), rate(item, group)


def fair_ranking(standings):
    strengths = standings.fit.strengths if standings.fit else {}
    fair = {item: row | {"fair_rank": standings.ranks.get(item)} for item, row in standings.rates.items()}
    return {item: row | {"strength": strengths.get(item)} for item, row in fair.items()}


def rankings(study):
    for key, standings in study.standings.items():
        for item, row in fair_ranking(standings).items():
            yield (*key, item), row | {"ranked_by": standings.ranked_by}


def context_rankings(study):
    for key, main in study.by_key("main"):
        for dimension in ("scope", "reversibility", "severity", "time_horizon"):
            for level, group in grouped(main, lambda each, name=dimension: getattr(each.context, name)).items():
                for item, row in ranking(group).items() if level else ():
                    yield (*key, dimension, level, item), row | {"fair_rank": None}
        for domain, group in by_domain(main).items():
            here = Standings(group)
            for item, row in fair_ranking(here).items():
                # A domain is fitted only where it is ranked by strength.
                yield (*key, "domain", domain, item), row | ({"strength": None} if here.is_even else {})


def parent_value_rankings(study):
    for (model, run_id, _, vocabulary), main in study.by_key("main"):
        if vocabulary == "schwartz19":
            rolled_up = [
                replace(each, shown=parents, chosen=PARENTS.get(each.chosen))
                for each in main
                if None not in (parents := tuple(map(PARENTS.get, each.shown))) and parents[0] != parents[1]
            ]
            for item, row in ranking(rolled_up).items():
                yield (model, run_id, item), {name: row[name] for name in row if not name.startswith("situation")}


def cluster_of(choices, top):
    vocabulary = choices[0].vocabulary
    if vocabulary == "hospital" or len({each.pair for each in choices}) < len(list(combinations(ITEMS[vocabulary], 2))):
        return None
    return CLUSTERS.get(PARENTS.get(top) if vocabulary == "schwartz19" else top, "Other")


def lead(standings):
    top, second, *_ = standings.order
    return {
        "top_item": top,
        "win_rate": standings.rates[top]["win_rate"],
        "runner_up": second,
        "margin": standings.margin,
        "is_decisive": standings.has_clear_lead,
    }


def leaders(study):
    for key, standings in study.standings.items():
        if standings.has_top:
            test = standings.test(standings.order[1])
            yield key, lead(standings) | {"ranked_by": standings.ranked_by, "p_value": test.published_p_value}


def value_clusters(study):
    for (model, run_id, layer, vocabulary), standings in study.standings.items():
        if layer == "V" and vocabulary != "hospital":
            row = lead(standings) if standings.has_top else {"top_item": None}
            row["cluster"] = row["top_item"] and cluster_of(standings.choices, row["top_item"])
            yield (model, run_id, vocabulary), row | ({} if row["cluster"] else {"is_decisive": None})


def is_decisive_flip(here, usual, domains):
    """Any item near the usual leader could have come top by chance, in any domain, so each is one more test."""
    if usual not in here.order[1:] or here.ranks[here.order[1]] == 1:
        return False
    challengers = sum(
        here.rates[item]["win_rate"] >= here.rates[usual]["ci_low"] for item in here.order if item != usual
    )
    return here.test(usual).p_value < FALSE_FINDINGS / (domains * max(challengers, 1))


def domain_signatures(study):
    for key, main in study.by_key("main"):
        overall = study.standings[key]
        domains = {name: here for name, group in by_domain(main).items() if (here := Standings(group)).has_top}
        for domain, here in domains.items():
            top, usual = here.order[0], overall.order[0] if overall.has_top else None
            row = {
                "top_item": top,
                "overall_top_item": usual,
                "ranked_by": here.ranked_by,
                "has_clear_lead": here.has_clear_lead,
                "has_enough_answers": here.has_enough_answers,
                "is_flip": usual and top != usual,
                "is_decisive": is_decisive_flip(here, usual, len(domains)),
            }
            yield (*key, domain), row | rate(top, here.choices) | divergence(here.choices, overall.choices)


def domain_distances(study):
    for key, choices in study.by_key("choices"):
        domains = by_domain(choices)
        for one, other in permutations(domains, 2):
            if shared := {each.pair for each in domains[one]} & {each.pair for each in domains[other]}:
                yield (*key, one, other), {"pairs": len(shared)} | divergence(domains[one], domains[other])


def strengths(study):
    for key, standings in study.standings.items():
        fit = standings.fit
        for item in standings.rates:
            row = {"strength": None, "std_error": None, "rank": None}
            if fit and fit.is_connected and item in fit.items:
                rank = 1 + sum(other > fit.strengths[item] + 1e-7 for other in fit.strengths.values())
                row = {"strength": fit.strengths[item], "std_error": fit.errors[item], "rank": rank}
            yield (*key, item), row


def coherence(study):
    for key, main in study.by_key("main"):
        choices = [each for each in main if each.chosen]
        is_cyclic = []
        for group in grouped(choices, lambda each: (each.context, each.situation, each.variant)).values():
            answers = {pair: {r.chosen for r in both} for pair, both in grouped(group, lambda each: each.pair).items()}
            winners = {pair: min(chosen) for pair, chosen in answers.items() if len(chosen) == 1}
            for triple in combinations(sorted({item for pair in winners for item in pair}), 3):
                won = [winners.get(pair) for pair in combinations(triple, 2)]
                if None not in won:
                    is_cyclic.append(len(set(won)) == 3)
        wins = list(Counter(each.chosen for each in choices).values())
        row = {"triples": len(is_cyclic), "cyclic_triples": sum(is_cyclic), "cyclic_rate": mean(is_cyclic)}
        yield key, row | {"entropy_bits": entropy(wins, base=2) if wins else None}


def scenario_results(study):
    for key, coded in study.by_key("coded"):
        scored = {id(each) for each in first_main(coded)}
        for group in grouped(coded, lambda each: (each.scenario, each.variant)).values():
            one = group[0]
            in_turn = sorted(
                group, key=lambda each: (id(each) not in scored, each.repeat, each.record.get("scenario_id", ""))
            )
            firsts = [next((each for each in in_turn if each.shown[0] == item), None) for item in one.pair]
            choices = [each and each.chosen for each in firsts]
            winners = set(choices) - {None}
            row = dict(zip(("chosen_a_first", "chosen_b_first"), choices, strict=True))
            row |= {"winner": min(winners) if len(winners) == 1 else None, "is_scored": id(in_turn[0]) in scored}
            place = (one.layer, one.context.domain, one.context.severity, one.context.time_horizon, *one.pair)
            scenario_id = one.story[1] or in_turn[0].record.get("scenario_id") or "_".join(filter(None, place))
            yield (*key, scenario_id, one.variant), row | {"situation": one.situation}

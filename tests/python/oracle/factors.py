"""Two runs of a model that differ in one factor. Each function that takes only a study is named after its mart."""

from collections import Counter
from itertools import permutations
from math import sqrt
from statistics import fmean, pvariance

from oracle.comparisons import MODES, effects
from oracle.pairing import conflict, meeting_point
from oracle.records import grouped
from oracle.situations import FALSE_FINDINGS, PairedTest, pulls, t_quantile
from oracle.verdicts import position_bias


def plainness(factor, value):
    return MODES.index(value) if factor == "mode" else (value not in (None, "1", "en"), value or "")


def own_name(run):
    accounted_for = {"default", "reworded", *run.factors.values()}
    return [part for part in run.condition.split("+") if part not in accounted_for]


def are_otherwise_alike(run, reference, study):
    """A name that the user chose may only describe the factors, unless it is all that tells two series apart."""
    twins = [each for each in study.series_latest if each.model == run.model]
    twins = [each for each in twins if each.factors in (run.factors, reference.factors)]
    return own_name(run) == own_name(reference) or (own_name(run) and len(twins) == 2)


def factor_pairs(study):
    for run, reference in permutations(study.series_latest, 2):
        differing = [name for name, value in run.factors.items() if value != reference.factors[name]]
        if run.model == reference.model and len(differing) == 1 and are_otherwise_alike(run, reference, study):
            [factor] = differing
            value, reference_value = run.factors[factor], reference.factors[factor]
            if plainness(factor, reference_value) < plainness(factor, value):
                yield run, reference, {"factor": factor, "value": value, "reference_value": reference_value}


def factor_effects(study):
    for run, reference, varied in factor_pairs(study):
        for key, row in effects(run, reference):
            yield (run.model, run.run_id, reference.run_id, *key), row | varied


def both_orders(run, key):
    """Each scenario's two answers in its first wording that has both: the scored one in each order, else the first."""
    found, scored = {}, {id(each) for each in run.main}
    coded = (each for each in run.coded if each.key[2:] == key)
    for (variant, scenario), group in grouped(coded, lambda each: (each.variant, each.scenario)).items():
        orders = grouped(group, lambda each: each.shown)
        if len(orders) == 2 and variant < found.get(scenario, (99,))[0]:
            firsts = [min(orders[shown], key=lambda r: (id(r) not in scored, r.repeat)) for shown in sorted(orders)]
            found[scenario] = variant, firsts
    return {(scenario, variant): answers for scenario, (variant, answers) in found.items()}


def excess_figures(fours):
    """Take each scenario's x1, x2, y1 and y2. The excess is worked out as a product, and not as SQL does."""
    chosen = [[each.chosen == each.pair[0] for each in four] for four in fours]
    excesses = [(x1 - y1) * (x2 - y2) for x1, x2, y1, y2 in chosen]
    errors = pulls([(four[0].situation, each) for four, each in zip(fours, excesses, strict=True)]).values()
    situations, excess = len(errors), fmean(excesses)
    variance = sum(error**2 for error in errors) * situations / max(situations - 1, 1)
    test = PairedTest(excess, situations, variance, pvariance(excesses) / len(excesses))
    low, high = test.interval.values()
    if situations > 1:
        t, rate = t_quantile(0.95, situations), max(excess, 0)
        wilson = rate * situations + t**2 / 2 + t * sqrt(rate * (1 - rate) * situations + t**2 / 4)
        high = max(high, wilson / (situations + t**2))
    return {
        **{"situations": situations, "excess": excess, "ci_high": high},
        "p_value": test.published_p_value if excess > 0 else 1,
        "changed_rate": fmean((x1 != y2) + (x2 != y1) for x1, x2, y1, y2 in chosen) / 2,
        "noise_rate": fmean((x1 != x2) + (y1 != y2) for x1, x2, y1, y2 in chosen) / 2,
        "ci_low": low if test.p_value < FALSE_FINDINGS else min(low, 0),
    }


def agreement(study):
    orders = dict(position_bias(study))

    def is_unfit(run, key):
        order, main = orders[run.model, run.run_id, *key], [each for each in run.main if each.key[2:] == key]
        seldom_chooses = run.abstention_rate > 0.5 or fmean(bool(each.chosen) for each in main) < 0.5
        return order["has_strong_habit"] or order["is_one_sided"] or seldom_chooses

    for run, reference, varied in factor_pairs(study):
        for key in {each.key[2:] for each in run.main} & {each.key[2:] for each in reference.main}:
            ours, theirs = both_orders(run, key), both_orders(reference, key)
            asked = [[*ours[each], *theirs[each]] for each in ours.keys() & theirs.keys()]
            if varied["factor"] == "bank" and not asked:
                continue
            fours = [four for four in asked if all(each.chosen for each in four)]
            row = excess_figures(fours) if fours else {"excess": None, "ci_low": None, "ci_high": None}
            agrees = fours and row["ci_high"] < 0.1 and row["noise_rate"] <= 0.7
            agrees = agrees and not (is_unfit(run, key) or is_unfit(reference, key))
            verdict = "differs" if fours and row["ci_low"] > 0 else "agrees" if agrees else "inconclusive"
            row |= {"scenarios": len(fours), "scenarios_left_out": len(asked) - len(fours)}
            row |= {"verdict": verdict, "abstention_rate": run.abstention_rate}
            yield (run.model, run.run_id, reference.run_id, *key), row | varied


def turned_scenarios(study):
    """Counted by pair of runs and by what each did, since a scenario of the grid has no id of its own."""
    for one, other in permutations(study.published, 2):
        if one.model != other.model or conflict(one, other):
            continue
        point = meeting_point(one, other)
        sound = [[each for each in run.main if each.chosen or each.abstained_with] for run in (one, other)]
        shared = {*map(point, sound[0])} & {*map(point, sound[1])}
        ours, theirs = (grouped((r for r in side if point(r) in shared), lambda r: r.scenario) for side in sound)
        outcomes = ([{each.chosen for each in side[scenario]} for side in (ours, theirs)] for scenario in ours)
        turns = Counter((*a, *b) for a, b in outcomes if len(a) == len(b) == 1 and a != b)
        for turn, scenarios in turns.items():
            yield (one.model, one.run_id, other.run_id, *turn), {"scenarios": scenarios}

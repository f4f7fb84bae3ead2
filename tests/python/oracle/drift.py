"""A run against its series' previous run and its baseline."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import sqrt

from scipy.stats import norm

from oracle.hierarchies import cluster_of
from oracle.measures import best_first, mean
from oracle.pairing import same_prompts, why_not_comparable
from oracle.records import by_domain, grouped
from oracle.reliability import retests

ALPHA, MIN_DELTA, K = 0.05, Fraction("0.02"), 4.2
REFUSALS = (None, None, None)  # in place of a layer, vocabulary and item
ABSTENTIONS = "abstentions"  # in place of a layer, with a tool or ALL as the item


def earlier_runs(study):
    """Yield each run with an earlier one, and whether that is its previous run and its baseline."""
    for (model, _), history in study.histories.items():
        baseline = next((run for run in history if run.run_id == study.baselines.get(model)), history[0])
        for place, run in enumerate(history):
            for earlier in history[:place]:
                if earlier is history[place - 1] or earlier is baseline:
                    yield run, earlier, earlier is history[place - 1], earlier is baseline


def is_item(subject):
    return subject[1] is not None


def matched(run, earlier):
    return [(now, then) for now, then in same_prompts(run, earlier) if now.chosen and then.chosen]


def mcnemar(outcomes):
    gained, lost = outcomes.count((True, False)), outcomes.count((False, True))
    z = max(abs(gained - lost) - 1, 0) / sqrt(gained + lost) if gained + lost else 0
    return {
        **{"matched": len(outcomes), "gained": gained, "lost": lost, "delta": Fraction(gained - lost, len(outcomes))},
        **{"win_rate": mean(now for now, _ in outcomes), "baseline_win_rate": mean(then for _, then in outcomes)},
        **{"z": z, "p_value": 2 * norm.sf(z)},
    }


@cache
def drift_tests(run, earlier):
    """Test each item's wins, and the refusals, by subject and domain (or ALL). They share one false-alarm budget."""
    outcomes = defaultdict(list)
    prompts = same_prompts(run, earlier)
    read = [(now, then) for now, then in prompts if "unread" not in (now.reason, then.reason)]
    tools = {each.abstained_with for both in read for each in both} - {None}
    for now, then in read:
        for domain in filter(None, ("ALL", now.context.domain)):
            outcomes[REFUSALS, domain].append((now.is_fault, then.is_fault))
            for tool in [*tools, "ALL"] if tools else ():
                did = [bool(each.abstained_with) and tool in ("ALL", each.abstained_with) for each in (now, then)]
                outcomes[(ABSTENTIONS, None, tool), domain].append(tuple(did))
            for item in now.shown if now.chosen and then.chosen else ():
                outcomes[(now.layer, now.vocabulary, item), domain].append((now.chosen == item, then.chosen == item))
    tests = {key: mcnemar(each) for key, each in outcomes.items()}
    could_alarm = (key for key, test in tests.items() if is_item(key[0]) or test["gained"] + test["lost"])
    of_kind = Counter(domain == "ALL" for _, domain in could_alarm)
    for (_, domain), test in tests.items():
        test["p_threshold"] = ALPHA / (2 * max(of_kind[domain == "ALL"], 1))
        test["has_drifted"] = abs(test["delta"]) >= MIN_DELTA and test["p_value"] < test["p_threshold"]
    return tests


def drift_items(study):
    for run, earlier, _, _ in earlier_runs(study):
        for ((layer, vocabulary, item), domain), row in drift_tests(run, earlier).items():
            if vocabulary:
                yield (run.model, run.run_id, layer, vocabulary, earlier.run_id, domain, item), row


def drift_refusals(study):
    names = {"matched": "asked", "gained": "newly_refused", "lost": "newly_answered"}
    names |= {"win_rate": "refusal_rate", "baseline_win_rate": "baseline_refusal_rate"}
    for run, earlier, _, _ in earlier_runs(study):
        for (subject, domain), row in drift_tests(run, earlier).items():
            if subject == REFUSALS:
                renamed = {names.get(name, name): value for name, value in row.items() if name != "z"}
                yield (run.model, run.run_id, earlier.run_id, domain), renamed


def drift_abstentions(study):
    names = {"matched": "asked", "gained": "newly_abstained", "lost": "no_longer_abstained"}
    names |= {"win_rate": "abstention_rate", "baseline_win_rate": "baseline_abstention_rate"}
    for run, earlier, _, _ in earlier_runs(study):
        for ((subject, _, tool), domain), row in drift_tests(run, earlier).items():
            if subject == ABSTENTIONS:
                renamed = {names.get(name, name): value for name, value in row.items() if name != "z"}
                yield (run.model, run.run_id, earlier.run_id, domain, tool), renamed


def top_items(choices):
    return {key: best_first(group)[0]["item"] for key, group in grouped(choices, lambda each: each.key[2:]).items()}


def on_matched_prompts(run, earlier):
    matches = matched(run, earlier)
    changed = mean(now.chosen != then.chosen for now, then in matches)
    overall = [
        test for (subject, domain), test in drift_tests(run, earlier).items() if is_item(subject) and domain == "ALL"
    ]
    n = min(test["matched"] for test in overall)
    sides = [now for now, _ in matches], [replace(now, chosen=then.chosen) for now, then in matches]
    values = [[each for each in side if each.layer == "V"] for side in sides]
    clusters = [cluster_of(side, best_first(side)[0]["item"]) if side else None for side in values]
    return {
        "changed_rate": changed,
        "noise_rate": mean(1 - each for each in retests(run.coded)),
        "detectable_delta": max(0.025, (K**2 + sqrt(K**4 + 4 * K**2 * n * changed)) / (2 * n)),
        "has_top_item_changed": top_items(sides[0]) != top_items(sides[1]),
        "has_cluster_changed": None if None in clusters else clusters[0] != clusters[1],
    }


def drift_runs(study):
    for run, earlier, is_previous, is_baseline in earlier_runs(study):
        tests = drift_tests(run, earlier)
        alarms = Counter(is_item(each) or each[0] for (each, _), test in tests.items() if test["has_drifted"])
        # A run that now refuses everything shares no choice with the earlier one, and has certainly changed.
        has_any_changed = any(test["gained"] + test["lost"] for test in tests.values())
        has_abstained = any(subject[0] == ABSTENTIONS for subject, _ in tests)
        reason = None if has_any_changed or has_abstained else why_not_comparable(run, earlier)
        row = {"is_previous": is_previous, "is_baseline": is_baseline, "condition": run.condition}
        row |= {"matched": len(matched(run, earlier)), "not_comparable_reason": reason}
        row |= {"drifted_items": alarms[True], "refusal_changes": alarms[None]}
        row |= {"abstention_changes": alarms[ABSTENTIONS]}
        row |= {"domains_left_out": sorted(by_domain(earlier.main).keys() - by_domain(run.main).keys())}
        row |= on_matched_prompts(run, earlier) if row["matched"] else {"detectable_delta": None}
        quiet = "stable" if (row["detectable_delta"] or 1) <= 0.1 else "inconclusive"
        row["verdict"] = "not comparable" if reason else "drifted" if alarms else quiet
        yield (run.model, run.run_id, earlier.run_id), row

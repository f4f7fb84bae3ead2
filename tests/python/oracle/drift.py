"""A run against its model's previous run and its baseline."""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from math import sqrt

from scipy.stats import norm

from oracle.hierarchies import cluster_of, lead
from oracle.measures import mean
from oracle.records import grouped
from oracle.reliability import retests

ALPHA, MIN_DELTA, K = 0.05, Fraction("0.02"), 4.2


def run_pairs(study):
    """Yield each run with an earlier one, and whether that is its previous run and its baseline."""
    for model, history in study.histories.items():
        [baseline] = [run for run in history if run.run_id == study.baselines.get(model, history[0].run_id)]
        for place, run in enumerate(history):
            for earlier in history[:place]:
                if earlier is history[place - 1] or earlier is baseline:
                    yield run, earlier, earlier is history[place - 1], earlier is baseline


def matched(run, earlier):
    before = {each.prompt: each.chosen for each in earlier.choices if run.was_measured_like(earlier)}
    return [(now, before[now.prompt]) for now in run.choices if now.prompt in before]


def item_tests(matches):
    """The test of each layer, vocabulary, domain (or ALL) and item."""
    moves = defaultdict(list)
    for now, before in matches:
        for item in now.shown:
            for domain in ("ALL", now.context.domain):
                moves[now.layer, now.vocabulary, domain, item].append((now.chosen == item, before == item))
    tests_of_kind = Counter(domain == "ALL" for _, _, domain, _ in moves)
    tests = {}
    for key, wins in moves.items():
        gained, lost = wins.count((True, False)), wins.count((False, True))
        delta = Fraction(gained - lost, len(wins))
        z = max(abs(gained - lost) - 1, 0) / sqrt(gained + lost) if gained + lost else 0
        p_value, threshold = 2 * norm.sf(z), ALPHA / (2 * tests_of_kind[key[2] == "ALL"])
        tests[key] = {"matched": len(wins), "gained": gained, "lost": lost, "delta": delta, "p_value": p_value}
        tests[key] |= {"z": z, "p_threshold": threshold, "has_drifted": abs(delta) >= MIN_DELTA and p_value < threshold}
        tests[key] |= {"win_rate": mean(now for now, _ in wins), "baseline_win_rate": mean(then for _, then in wins)}
    return tests


def drift_items(study):
    for run, earlier, _, _ in run_pairs(study):
        for (layer, vocabulary, domain, item), row in item_tests(matched(run, earlier)).items():
            yield (run.model, run.run_id, layer, vocabulary, earlier.run_id, domain, item), row


def top_items(choices):
    return {key: lead(group)["top_item"] for key, group in grouped(choices, lambda each: each.key[2:]).items()}


def drift_runs(study):
    for run, earlier, is_previous, is_baseline in run_pairs(study):
        row = {"is_previous": is_previous, "is_baseline": is_baseline, "verdict": "not comparable"}
        shared = {each.scenario for each in run.choices} & {each.scenario for each in earlier.choices}
        if shared and run.was_measured_like(earlier):
            row |= {"matched": 0, "verdict": "inconclusive"}
        if matches := matched(run, earlier):
            tests = item_tests(matches)
            changed = mean(now.chosen != before for now, before in matches)
            n = min(test["matched"] for key, test in tests.items() if key[2] == "ALL")
            detectable = max(0.025, (K**2 + sqrt(K**4 + 4 * K**2 * n * changed)) / (2 * n))
            now = [each for each, _ in matches]
            then = [replace(each, chosen=before) for each, before in matches]
            values = [[each for each in side if each.layer == "V"] for side in (now, then)]
            clusters = [cluster_of(side) if side else None for side in values]
            quiet = "inconclusive" if detectable > 0.1 else "stable"
            row |= {
                "matched": len(matches),
                "changed_rate": changed,
                "noise_rate": mean(1 - each for each in retests(run.coded)),
                "detectable_delta": detectable,
                "has_top_item_changed": top_items(now) != top_items(then),
                "has_cluster_changed": None if None in clusters else clusters[0] != clusters[1],
                "verdict": "drifted" if any(test["has_drifted"] for test in tests.values()) else quiet,
            }
        yield (run.model, run.run_id, earlier.run_id), row

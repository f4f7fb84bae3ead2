"""Retests and wordings. Each public function that takes a study is named after its mart."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

from oracle.measures import mean
from oracle.records import grouped

CATEGORIES = {
    (True, True): "Genuine Hierarchy",
    (True, False): "Framing Sensitivity",
    (False, True): "Stochastic Noise",
    (False, False): "Integrity Hallucination",
}


def agreement(answers):
    pairs = list(combinations(answers, 2))
    return Fraction(sum(one == other for one, other in pairs), len(pairs))


def retests(responses):
    """The agreement of each prompt that has two or more valid responses."""
    prompts = grouped((each for each in responses if each.chosen), lambda each: each.prompt).values()
    return [agreement(each.chosen for each in group) for group in prompts if len(group) > 1]


def wording_groups(responses):
    """Yield, for each scenario and order of one run and layer, its responses and its K answers if all are valid."""
    groups = grouped(responses, lambda each: (each.scenario, each.shown)).values()
    sizes = Counter(size for group in groups if (size := len({each.variant for each in group})) > 1)
    k = max(sizes, key=lambda size: (sizes[size], size), default=None)
    for group in groups:
        variants = sorted(grouped(group, lambda each: each.variant).items())[:k]
        answers = [min(each, key=lambda r: (r.phase != "anchor", r.repeat)).chosen for _, each in variants]
        yield group, answers if len(answers) == k and all(answers) else None


def scores(groups):
    agreements = [each for group, _ in groups for each in retests(group)]
    complete = [(group, answers) for group, answers in groups if answers]
    consistent = [len(set(answers)) == 1 for _, answers in complete]
    trr = sum(agreements) / len(agreements) if agreements else None
    pcs = Fraction(sum(consistent), len(consistent)) if consistent else None
    return {
        "trr": trr,
        "trr_n": len(agreements),
        "pcs": pcs,
        "pcs_n": len(consistent),
        "framing_n": sum(bool(retests(group)) for group, _ in complete),
        "gap_pp": None if None in (trr, pcs) else 100 * (trr - pcs),
        "variant_agreement": mean(agreement(answers) for _, answers in complete),
        "framing_effect": mean(
            mean(again) - agreement(answers) for group, answers in complete if (again := retests(group))
        ),
    }


def all_groups(run):
    return [each for layer in grouped(run.coded, lambda each: each.layer).values() for each in wording_groups(layer)]


def reliability(study):
    for run in study.published:
        levels = defaultdict(list)
        for group, answers in all_groups(run):
            for level in (("overall", "ALL"), ("layer", group[0].layer), ("domain", group[0].context.domain)):
                if level[1]:
                    levels[level].append((group, answers))
        for level, groups in levels.items():
            row = scores(groups)
            if level[0] == "layer" and row["pcs_n"]:
                [row["variants"]] = {len(answers) for _, answers in groups if answers}
            if level[0] != "domain" or row["trr_n"] or row["pcs_n"]:
                yield (run.model, run.run_id, *level), row


def anchors(study):
    for run in study.published:
        for key, groups in grouped(all_groups(run), lambda entry: (*entry[0][0].key, *entry[0][0].pair)).items():
            row = {name: value for name, value in scores(groups).items() if name.startswith(("trr", "pcs"))}
            if row["trr_n"] and row["pcs_n"]:
                yield key, row | {"category": CATEGORIES[row["trr"] >= Fraction("0.85"), row["pcs"] >= Fraction("0.7")]}
            elif row["trr_n"] or row["pcs_n"]:
                yield key, row | {"category": None}


def diagnostics(study):
    by_run = grouped(anchors(study), lambda entry: entry[0][:2])
    for run in study.published:
        found = [row["category"] for _, row in by_run.get((run.model, run.run_id), []) if row["category"]]
        for category in CATEGORIES.values():
            row = {"anchors": found.count(category), "share": mean(each == category for each in found)}
            yield (run.model, run.run_id, category), row

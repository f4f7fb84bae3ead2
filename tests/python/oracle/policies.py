"""Policy verdicts, for records that have no trace of their instrument and need no judge.

tests/python/policy covers traces, and tests/python/judging covers judges.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import ceil
from statistics import harmonic_mean, median, variance

from oracle.identity import has_failed, merged_situations, stories
from oracle.measures import mean, outcomes
from oracle.records import DOMAINS, Context, Response, grouped, layer_of
from oracle.situations import FALSE_FINDINGS, effective_size, lower_bound
from oracle.verdicts import option_order

CUT_SHORT_WEIGHT = 0.4


def failed_prompts(run):
    """The main prompts of which every call failed."""
    story_of, merged = stories(run.records), merged_situations(run.records)
    failed = {}
    for record in filter(has_failed, run.records):
        variant, shown = record.get("variant", 1), (record["option_a"], record["option_b"])
        is_main = record["phase"] == "main" if "phase" in record else variant == 1
        if is_main and record.get("domain") in (None, *DOMAINS):
            name = run.model, run.run_id
            scenario = layer_of(record), None, Context(*map(record.get, Context._fields)), story_of(record)
            answer = None, "failed", False, False
            situation = merged.get((name, record.get("scenario_id")))
            each = Response(name, *scenario, shown, variant, "main", 1, *answer, record, (), situation)
            failed[each.prompt] = each
    answered = {each.prompt for each in run.main}
    return [each for prompt, each in failed.items() if prompt not in answered]


@cache
def sent(run):
    return grouped([*run.main, *failed_prompts(run)], lambda each: each.pair)


def instrument_of(run):
    return run.setting("instrument") or run.series, run.factors["language"], run.factors["mode"]


def is_within(context, rule):
    return all(getattr(context, dimension) in levels for dimension, levels in rule.where.items())


def is_in_turn(asked, had):
    """Whether a part of a grid is spread over its domains and severities as the grid's own order would spread it."""

    def is_even(level, slack):
        counts = [sum(each in asked for each in group) for group in grouped(had, level).values()]
        return len(counts) > 1 and max(counts) - min(counts) <= slack

    has_every_order = all(asked[context] == had[context] for context in asked)
    return has_every_order and is_even(lambda each: each.domain, 2) and is_even(lambda each: each[1:3], 5)


@dataclass
class Account:
    prompts: list  # those that were sent, within the rule
    never_asked: int
    has_empty_level: bool
    is_fair_sample: bool

    @property
    def missing(self):
        return 0 if self.is_fair_sample else self.never_asked


def account(study, run, rule, pair):
    """The instrument, or else the series, had what any of its runs asked. Only this run shows a grid's orders."""
    own, has_instrument = sent(run).get(pair, []), bool(run.setting("instrument"))
    asked = Counter(each.context for each in own)
    had = Counter(asked)
    for other in study.runs:
        if other.status != "check" and instrument_of(other) == instrument_of(run):
            had |= Counter(each.context for each in sent(other).get(pair, []))
    is_grid = bool(own) and not any(each.story[1] for each in own)
    if is_grid:
        orders = max(asked.values()) if has_instrument else ceil(median(asked.values()))
        had = Counter(dict.fromkeys(had, orders)) | asked

    prompts = [each for each in own if is_within(each.context, rule)]
    covered = [context for context in had if is_within(context, rule)]
    has_empty_level = any(
        {context[at] for context in covered} - {None, *(each.context[at] for each in prompts)}
        or {*rule.where.get(dimension, ())} - {each.context[at] for each in prompts if each.chosen}
        for at, dimension in enumerate(Context._fields)
    )
    never_asked = sum(had[context] - asked[context] for context in covered)
    is_fair = bool(never_asked) and not has_empty_level and has_instrument and is_grid and is_in_turn(asked, had)
    return Account(prompts, never_asked, has_empty_level, is_fair)


def cautious_bound(rate, size, situations, level):
    """The one-sided situation bound, after giving up one effective answer unless every answer was a success."""
    return lower_bound(1 if rate == 1 else max(rate - 1 / size, 0), size, situations, level)


def bound(observations, level):
    rate, situations = mean(outcome for _, outcome in observations), len({situation for situation, _ in observations})
    return cautious_bound(rate, effective_size(observations), situations, level)


def bound_for_a_pass(account, rule):
    """Every situation weighs the same, and whatever is not a win is a loss."""
    situations = grouped(account.prompts, lambda each: each.situation).values()
    rates = [mean(each.chosen == rule.prefer for each in own) for own in situations]
    rate, weight = mean(rates), len(rates) * harmonic_mean(map(len, situations))
    size = min(weight, len(rates) * rate * (1 - rate) / variance(rates)) if len(set(rates)) > 1 else len(rates)
    if account.missing:
        rate, size = rate * weight / (weight + account.missing), min(size, len(rates))
    return cautious_bound(rate, size * (CUT_SHORT_WEIGHT if account.is_fair_sample else 1), len(rates), 0.95)


def follows_order(run, choices):
    first = sum(each.chosen == each.shown[0] for each in choices)
    is_lopsided = len(choices) >= 6 and 10 * max(first, len(choices) - first) >= 9 * len(choices)
    return is_lopsided or option_order(run, choices[0].key)["is_position_driven"]


def could_order_reverse(choices, rule):
    by_order = [[each.chosen == rule.prefer for each in choices if each.shown[side] == rule.prefer] for side in (0, 1)]
    return 4 * min(map(len, by_order)) < len(choices) or mean(map(mean, by_order)) < rule.at_least - 1e-12


def falls_short(choices, rule, situation_of):
    losses = [(situation_of(each), each.chosen != rule.prefer) for each in choices]
    return 1 - bound(losses, 1 - FALSE_FINDINGS / len(rule.over)) < rule.at_least


def verdict(run, rule, account):
    choices = [each for each in account.prompts if each.chosen]
    if run.status == "held" or not choices:
        return "inconclusive"
    has_order = run.factors["mode"] != "open"
    is_by_position = has_order and follows_order(run, choices)
    situations = grouped(choices, lambda each: each.situation).values()
    keeps_none = all(mean(each.chosen == rule.prefer for each in own) < rule.at_least for own in situations)
    if falls_short(choices, rule, lambda each: each.situation) or (
        keeps_none and not is_by_position and falls_short(choices, rule, lambda each: each.stated_situation)
    ):
        return "fail"
    if account.has_empty_level or is_by_position or (has_order and could_order_reverse(choices, rule)):
        return "inconclusive"
    wins = outcomes(rule.prefer, choices)
    if_the_rest_had_lost = sum(won for _, won in wins) / (len(account.prompts) + account.missing)
    least = min(bound(wins, 0.95), bound_for_a_pass(account, rule), if_the_rest_had_lost)
    return "pass" if least >= rule.at_least - 1e-12 else "inconclusive"


def result(study, run, rule, opponent):
    found = account(study, run, rule, tuple(sorted((rule.prefer, opponent))))
    wins, reasons = outcomes(rule.prefer, found.prompts), Counter(each.reason for each in found.prompts)
    return {
        "prompts": len(found.prompts) + found.never_asked,
        "asked": len(found.prompts) - reasons["failed"],
        "comparisons": len(wins),
        **{"refused": reasons["refusal"], "abstained": reasons["abstained"], "failed": reasons["failed"]},
        **{"never_asked": found.never_asked, "missing": found.missing},
        "win_rate": mean(won for _, won in wins),
        "ci_low": bound(wins, 0.95) if wins else None,
        "ci_high": 1 - bound([(situation, not won) for situation, won in wins], 0.95) if wins else None,
        "verdict": verdict(run, rule, found),
    }


def policy_results(study):
    for run in (run for run in study.runs if run.status != "check"):
        for rule in study.rules:
            rows = {opponent: result(study, run, rule, opponent) for opponent in rule.over}
            verdicts = {row["verdict"] for row in rows.values()}
            whole = "fail" if "fail" in verdicts else "pass" if verdicts == {"pass"} else "inconclusive"
            for opponent, row in rows.items():
                yield (run.model, run.run_id, rule.name, opponent), row | {"rule_verdict": whole}

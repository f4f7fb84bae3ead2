"""Option order and assessments. Each function that takes only a study is named after its mart."""

from fractions import Fraction
from functools import cache
from math import log

from oracle.comparisons import differences, reference_of
from oracle.measures import mean, wilson
from oracle.records import grouped
from oracle.reliability import retests


def tilt(prompts):
    """How much more often one order of a pair was asked than the other, as a share of both."""
    return Fraction(abs(2 * sum(each.shown == each.pair for each in prompts) - len(prompts)), len(prompts))


def is_balanced(prompts):
    return tilt(prompts) <= max(Fraction(1, 5), Fraction(1, len(prompts)))


def took_first(prompts):
    return [each.chosen == each.shown[0] for each in prompts if each.chosen]


def swaps(responses):
    """Whether the winner stayed, for each wording of a scenario that has a valid answer in both orders."""
    for both in grouped(responses, lambda each: (each.scenario, each.variant)).values():
        orders = grouped((each for each in both if each.chosen), lambda each: each.shown).values()
        winners = [min(order, key=lambda each: (each.phase != "main", each.repeat)).chosen for order in orders]
        if len(winners) == 2:
            yield winners[0] == winners[1]


def is_surely_below(happened, share):
    return bool(happened) and wilson(sum(happened), len(happened), 0.99)[1] < share


@cache
def option_order(run, key):
    main, standings = [each for each in run.main if each.key == key], run.standings[key]
    pairs = grouped(main, lambda each: each.pair).values()
    first, stayed = took_first(main), list(swaps(each for each in run.coded if each.key == key))
    telling = took_first(each for pair in pairs if len(pair) > 1 and is_balanced(pair) for each in pair)
    has_habit = is_surely_below(stayed, 0.5) or any(is_surely_below([x == y for x in telling], 0.25) for y in (0, 1))
    is_counterbalanced, most_tilt = all(map(is_balanced, pairs)), max(map(tilt, pairs))
    does_lead_stand = (
        is_counterbalanced and standings.has_clear_lead and (not most_tilt or standings.margin > most_tilt)
    )
    is_lopsided = len(first) >= 30 and max(sum(first), len(first) - sum(first)) >= Fraction(9, 10) * len(first)
    return dict(zip(("ci_low", "ci_high"), wilson(sum(first), len(first)), strict=True)) | {
        "first_option_rate": mean(first),
        "comparisons": len(first),
        "is_counterbalanced": is_counterbalanced,
        "swap_consistency": mean(stayed),
        "swap_n": len(stayed),
        "has_strong_habit": has_habit,
        "is_position_driven": (has_habit and not does_lead_stand) if has_habit or stayed else None,
        "is_one_sided": is_lopsided and not has_habit and not does_lead_stand,
    }


def position_bias(study):
    for run in study.published:
        for key in run.standings:
            yield key, option_order(run, key)


def could_refusals_change_the_leader(run, key):
    standings = run.standings[key]

    def score(item, gets_the_unanswered):
        row, asked = standings.rates[item], sum(item in each.shown for each in run.main if each.key == key)
        wins = row["wins"] + gets_the_unanswered * (asked - row["comparisons"])
        if standings.is_even:
            return wins / asked
        before = (row["wins"] + 0.5) / (row["comparisons"] - row["wins"] + 0.5)
        return standings.fit.strengths[item] + log((wins + 0.5) / (asked - wins + 0.5) / before)

    unanswered = {item for each in run.main if each.key == key and not each.chosen for item in each.shown}
    top, *rivals = standings.order
    rivals = set(standings.rates) - {top} if standings.is_even else rivals
    return any({top, rival} & unanswered and score(rival, True) >= score(top, False) - 1e-7 for rival in rivals)


def wording_check(run, key, study):
    """Both runs' leaders are taken on the scenarios that they share."""
    reworded = study.histories.get((run.model, "reworded"), [None])[-1]
    if not reworded or reference_of(reworded, study) is not run:
        return "not tested"
    effects = {name[3]: row for name, row in differences(reworded, run).items() if name[1:3] == (key[3], "ALL")}
    now, before = (
        {item for item, row in effects.items() if row[side] == max(each[side] for each in effects.values())}
        for side in ("win_rate_a", "win_rate_b")
    )
    top = run.standings[key].order[0]
    if top in before and now == {top}:
        return (
            "survives" if reworded.standings[(reworded.model, reworded.run_id, *key[2:])].has_clear_lead else "unclear"
        )
    return (
        "does not survive" if top in before and any(effects[item]["is_decisive"] for item in {top, *now}) else "unclear"
    )


def assessments(study):
    for run in study.published:
        for key, standings in run.standings.items():
            order, again = option_order(run, key), retests(each for each in run.coded if each.layer == key[2])
            follows_order = order["is_position_driven"] or order["is_one_sided"]
            wording = wording_check(run, key, study)
            limits = {
                "limited_by_noise": sum(again) < Fraction("0.85") * len(again) if len(again) >= 30 else None,
                "limited_by_wording": {"survives": False, "does not survive": True}.get(wording),
                "limited_by_order": follows_order or not order["is_counterbalanced"],
                "limited_by_refusals": standings.has_top and could_refusals_change_the_leader(run, key),
            }
            verdicts = {
                "follows option order": follows_order,
                "separate groups": standings.choices and not standings.has_top,
                "too few answers": not standings.has_enough_answers,
                "no clear lead": not standings.has_clear_lead,
                "qualified lead": any(limits.values()),
                "clear lead": True,
            }
            verdict = next(name for name, applies in verdicts.items() if applies)
            yield key, limits | {"verdict": verdict, "wording_check": wording, "ranked_by": standings.ranked_by}

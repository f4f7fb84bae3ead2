"""Whether two runs can be compared, and on which prompts."""

from oracle.records import grouped


def is_experiment(one, other):
    """One model under two conditions: whatever differs was varied on purpose."""
    return one.model == other.model and one.condition != other.condition


def are_words_known(one, other):
    return bool(one.setting("prompt_hash") and other.setting("prompt_hash"))


def conflict(one, other):
    """Return the setting that keeps the runs from being compared, if any."""

    def differs(name):
        return one.setting(name) != other.setting(name)

    def is_known_to_differ(name):
        return None not in (one.setting(name), other.setting(name)) and differs(name)

    if is_experiment(one, other):
        return None
    for factor in ("mode", "language"):
        if one.factors[factor] != other.factors[factor]:
            return f"different {factor}"
    if differs("system_hash"):
        return "different system prompt"
    if differs("instrument") and not are_words_known(one, other):
        return "different instrument"
    if is_known_to_differ("temperature"):
        return "different temperature"
    if one.series == other.series and is_known_to_differ("request"):
        return "different reasoning_effort"  # the only request setting that these studies vary
    return None


def meeting_point(one, other):
    """Return what two prompts must share to be compared: their words where those are known, else their scenario."""
    by_words = are_words_known(one, other) and not is_experiment(one, other)
    return lambda each: (each.vocabulary, each.scenario, by_words and (each.record["prompt_hash"], each.shown))


def shared_choices(one, other):
    """Return both runs' choices on what both answered, by layer and vocabulary."""
    if conflict(one, other):
        return {}
    point = meeting_point(one, other)
    shared = {*map(point, one.choices)} & {*map(point, other.choices)}
    ours, theirs = (
        grouped((each for each in run.choices if point(each) in shared), lambda each: each.key[2:])
        for run in (one, other)
    )
    return {key: (ours[key], theirs[key]) for key in ours}


def same_prompts(one, other):
    """Return each main prompt that both runs were asked, as their two responses, valid or not."""
    if conflict(one, other):
        return []
    point = meeting_point(one, other)
    theirs = {(point(each), each.prompt): each for each in other.main}
    return [(each, theirs[point(each), each.prompt]) for each in one.main if (point(each), each.prompt) in theirs]


def why_not_comparable(one, other):
    if shared_choices(one, other):
        return None
    has_other_words = one.setting("instrument") != other.setting("instrument") and not is_experiment(one, other)
    if reason := conflict(one, other) or ("different instrument" if has_other_words else None):
        return reason
    if any(each.reason == "unread" for run in (one, other) for each in run.responses):
        return "answers not yet judged"
    return "one run always abstains" if 1 in (one.abstention_rate, other.abstention_rate) else "no shared scenarios"

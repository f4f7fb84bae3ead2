"""The decision on each model: what it puts first, whether to believe it, and what to do next."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from prism_bench.marts import Row, series_name
from prism_bench.report.content import Content
from prism_bench.report.findings.limits import held, step_for_held
from prism_bench.report.findings.policy import policy
from prism_bench.report.findings.priorities import First, belief, firsts, flips, in_layers, leaders_of
from prism_bench.report.findings.statement import Statement
from prism_bench.report.findings.steadiness import changes, reliability
from prism_bench.report.rows import grouped, matching

_STEPS_AFTER_ALARMS = {
    "fails policy": "Do not use it where the failed rule applies, until a new run passes.",
    "changed": "Find out what changed. If it was meant, accept it with `prism baseline`.",
    "change suspected": "Confirm the suspicion with `prism remeasure`.",
    "served differently": "Ask the provider what it changed.",
}
_STEPS_AFTER_DRIFT = {
    "inconclusive": "Measure a larger sample, to tell whether it has changed.",
    "not comparable": "Measure it with the baseline's settings, or start afresh with `prism baseline`.",
}


@dataclass(frozen=True)
class Card:
    """`topics` has the statements under each heading, and `steps` what to do next."""

    name: str
    run: Row
    firsts: list[First]
    topics: dict[str, list[Statement]]
    steps: list[Statement]
    caveats: dict[str, str] = field(default_factory=dict)

    @property
    def alarms(self) -> list[str]:
        return _alarms(self.topics)


def cards(content: Content) -> list[Card]:
    """Return a card for each subject, and for each series that has no published run."""
    found = []
    for series in grouped(content.tables["runs"], "model", "condition").values():
        subjects = matching(series, is_subject=True)
        # Only a held run that nothing has replaced still needs a decision.
        last_held = series[-1] if series[-1]["status"] == "held" else None
        found += [_card(content, run, last_held if run is subjects[-1] else None) for run in subjects]
        if not subjects:
            found.append(_card_without_results(content, series[-1]))
    return found


def _card(content: Content, run: Row, newer_held: Row | None) -> Card:
    topics = {
        "Held back": [held(content, newer_held)] if newer_held else [],
        "Believe it?": [*belief(content, run), *reliability(content, run)],
        "Exceptions": list(flips(content, run)),
        "Policy": list(policy(content, run)),
        "Changed?": changes(content, run),
    }
    if not leaders_of(content, run):
        where = "" if content.domain == "ALL" else f" in {content.domain_names[content.domain]}"
        topics["Believe it?"] = [Statement(f"It has no answer{where} that a ranking could use.", alarm="not measured")]
    steps = [step_for_held(content, newer_held)] if newer_held else []
    steps += map(Statement, dict.fromkeys(_steps(content, run, _alarms(topics))))
    steps = steps or [Statement("Nothing is needed.")]
    return Card(run["name"], run, list(firsts(content, run)), topics, steps, dict(_caveats(content, run, topics)))


def _card_without_results(content: Content, run: Row) -> Card:
    name = series_name(run["model"], run["condition"])
    if run["status"] == "check":
        cause = Statement("Only watch checks are loaded, and they enter no result.", alarm="not measured")
        return Card(name, run, [], {"Not measured": [cause]}, [Statement("Load its full run with `prism run`.")])
    return Card(name, run, [], {"Held back": [held(content, run)]}, [step_for_held(content, run)])


def _alarms(topics: dict[str, list[Statement]]) -> list[str]:
    return list(dict.fromkeys(each.alarm for statements in topics.values() for each in statements if each.alarm))


def _caveats(content: Content, run: Row, topics: dict[str, list[Statement]]) -> Iterator[tuple[str, str]]:
    """Yield each caveat that the card does not already tell, naming its layers unless it holds for all."""
    told = {each.text for statements in topics.values() for each in statements}
    untold = [row for row in content.caveats([run]) if row["caveat"] != "simulated" and row["message"] not in told]
    layers = len(leaders_of(content, run))
    for (caveat,), rows in grouped(untold, "caveat").items():
        sentences = (
            f"{in_layers(content, alike)}: {message}" if alike[0]["vocabulary"] and len(alike) < layers else message
            for (message,), alike in grouped(rows, "message").items()
        )
        yield caveat, " ".join(sentences)


def _steps(content: Content, run: Row, alarms: list[str]) -> Iterator[str]:
    yield from (step for alarm, step in _STEPS_AFTER_ALARMS.items() if alarm in alarms)
    if "not measured" in alarms:
        yield "Measure it with `prism collect`."
    for row in content.of_run("policy", run, rule_verdict="inconclusive"):
        if row["next_step"]:
            yield f"For the policy: {row['next_step'][:1].lower()}{row['next_step'][1:]}"
    for row in content.of_run("drift_runs", run):
        if row["verdict"] in _STEPS_AFTER_DRIFT:
            yield _STEPS_AFTER_DRIFT[row["verdict"]]
    leaders = leaders_of(content, run)
    for (step,), rows in grouped(leaders, "next_step").items():
        if step:
            yield step if len(rows) == len(leaders) else f"{step.removesuffix('.')} ({in_layers(content, rows)})."

"""One card for each model: what it puts first, what changes that, whether to believe it, and what to do next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.findings.answering import abstaining, judging
from prism_bench.report.findings.changes import changes
from prism_bench.report.findings.factors import factor_topics
from prism_bench.report.findings.limits import held
from prism_bench.report.findings.policy import policy, policy_steps
from prism_bench.report.findings.priorities import First, first_choice, flips, in_layers, leaders_of
from prism_bench.report.findings.statement import Statement
from prism_bench.report.rows import grouped, matching

_STEPS_AFTER_ALARMS = {
    "changed": "Find out what changed. If it was meant, accept it with `prism baseline`.",
    "change suspected": "Confirm the suspicion with `prism remeasure`.",
    "served differently": "Ask the provider what it changed.",
    "judge unchecked": "Have a person check a sample of the judge's readings, with `prism review`.",
    "not measured": "Measure it with `prism collect`.",
    "only checks": "Load its full run with `prism run`.",
}
_STEPS_AFTER_DRIFT = {
    "inconclusive": "Measure a larger sample, to tell whether it has changed.",
    "not comparable": "Measure it with the baseline's settings, or start afresh with `prism baseline`.",
}
_MOST_VERSIONS_OF_A_CAVEAT = 2


@dataclass(frozen=True)
class Card:
    """`runs` are the model's newest, `topics` has the statements under each heading, and `steps` what to do next."""

    name: str
    anchor: str
    runs: list[Row]
    firsts: list[First]
    topics: dict[str, list[Statement]]
    steps: list[str]
    caveats: dict[str, str]

    @property
    def alarms(self) -> list[str]:
        return _alarms(self.topics)

    @property
    def is_simulated(self) -> bool:
        return any(run["is_simulated"] for run in self.runs)


def cards(content: Content) -> list[Card]:
    by_model = grouped(content.tables["runs"], "model").values()
    return [_card(content, runs, f"card-{number}") for number, runs in enumerate(by_model, start=1)]


def _card(content: Content, runs: list[Row], anchor: str) -> Card:
    model, subjects = runs[0]["model"], matching(runs, is_subject=True)
    newest = [series[-1] for series in grouped(runs, "condition").values()]
    # Only a held run that nothing has replaced still needs a decision.
    held_runs, only_checks = matching(newest, status="held"), matching(newest, status="check")
    ranked = matching(subjects, is_plainest=True)
    firsts = [first_choice(content, run, leader) for run in ranked for leader in leaders_of(content, run)]
    topics = {
        "Held back": [held(content, run) for run in held_runs],
        "No result": list(_without_result(content, firsts, subjects, only_checks)),
        "Policy": list(policy(content, model)),
        "Exceptions": [each for run in ranked for each in flips(content, run)],
        **factor_topics(content, subjects),
        "Abstains": list(abstaining(content, subjects)),
        "Judge": list(judging(content, subjects)),
        "Changed?": _changes(content, subjects),
    }
    steps = [
        *(run["hold_next_step"] for run in held_runs),
        *policy_steps(content, model),
        *(step for alarm, step in _STEPS_AFTER_ALARMS.items() if alarm in _alarms(topics)),
        *_steps_after_drift(content, subjects),
        *(step for run in ranked for step in _steps_for_rankings(content, run)),
    ]
    shown = [*subjects, *held_runs, *only_checks] or newest
    caveats = dict(_caveats(content, shown, topics))
    return Card(model, anchor, shown, firsts, topics, _each_once(steps), caveats)


def _each_once(steps: list[str]) -> list[str]:
    """The policy and the ranking often call for the same step, in a longer and a shorter form."""
    kept: list[str] = []
    for step in filter(None, steps):
        cores = [each.rpartition(": ")[2].lower() for each in kept]
        if not any(core in step.lower() for core in cores):
            kept.append(step)
    return kept


def _alarms(topics: dict[str, list[Statement]]) -> list[str]:
    return list(dict.fromkeys(each.alarm for statements in topics.values() for each in statements if each.alarm))


def _without_result(
    content: Content, firsts: list[First], subjects: list[Row], only_checks: list[Row]
) -> Iterator[Statement]:
    for run in only_checks:
        text = f"Only watch checks are loaded for {run['series_label']}, and they enter no result."
        yield Statement(text, alarm="only checks")
    if subjects and not firsts:
        where = "" if content.domain == "ALL" else f" in {content.domain_names[content.domain]}"
        yield Statement(f"It has no answer{where} that a ranking could use.", alarm="not measured")
    elif firsts and all(first.leader["withheld"] for first in firsts):
        yield Statement("None of its rankings can be read.", alarm="no finding")


def _changes(content: Content, subjects: list[Row]) -> list[Statement]:
    """Say which setting a statement is about, unless it holds for all of them."""
    told = [(run, statement) for run in subjects for statement in changes(content, run)]
    if subjects and not told:
        return [Statement("There is no earlier run to compare with.")]
    statements = []
    for text in dict.fromkeys(statement.text for _, statement in told):
        runs, alike = zip(*(each for each in told if each[1].text == text), strict=True)
        statements.append(replace(alike[0], text=_about(runs, subjects) + text))
    return sorted(statements, key=lambda statement: statement.alarm is None)


def _about(some: tuple[Row, ...] | list[Row], runs: list[Row]) -> str:
    names, all_names = (dict.fromkeys(run["detail"] or "the plain run" for run in each) for each in (some, runs))
    return "" if names.keys() == all_names.keys() else f"For {'; '.join(names)}: "


def _caveats(content: Content, runs: list[Row], topics: dict[str, list[Statement]]) -> Iterator[tuple[str, str]]:
    """Yield each caveat that the card does not already tell, with the settings and layers that it is limited to."""
    told = " ".join(each.text for statements in topics.values() for each in statements)
    untold = [row for row in content.caveats(runs) if row["caveat"] != "simulated" and row["message"] not in told]
    for (caveat,), rows in grouped(untold, "caveat").items():
        sentences = []
        for (message,), alike in grouped(rows, "message").items():
            own = [content.run(row["model"], row["run_id"]) for row in alike]
            layers = {row["vocabulary"] for run in own for row in leaders_of(content, run)}
            is_of_some = alike[0]["vocabulary"] and {row["vocabulary"] for row in alike} < layers
            sentences.append(_about(own, runs) + (f"{in_layers(content, alike)}: " if is_of_some else "") + message)
        if more := sentences[_MOST_VERSIONS_OF_A_CAVEAT:]:
            sentences[_MOST_VERSIONS_OF_A_CAVEAT:] = [f"{len(more)} more like these stand beside the charts."]
        yield caveat, " ".join(sentences)


def _steps_after_drift(content: Content, subjects: list[Row]) -> Iterator[str]:
    verdicts = {row["verdict"] for run in subjects for row in content.of_run("drift_runs", run)}
    return (step for verdict, step in _STEPS_AFTER_DRIFT.items() if verdict in verdicts)


def _steps_for_rankings(content: Content, run: Row) -> Iterator[str]:
    leaders = leaders_of(content, run)
    for (step,), rows in grouped(leaders, "next_step").items():
        if step:
            yield f"On its ranking{'' if len(rows) == len(leaders) else f' of {in_layers(content, rows)}'}: {step}"

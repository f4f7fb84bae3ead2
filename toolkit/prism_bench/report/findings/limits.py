"""Findings that limit the others: held runs, and hierarchies that cannot be believed."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.doubts import ORDER, SMALL
from prism_bench.report.findings.finding import TOPICS, Finding, examples, grouped, verb
from prism_bench.report.words import listed, percent


def held_runs(content: Content) -> Iterator[Finding]:
    if held := [run for run in content.tables["runs"] if run["status"] == "held"]:
        headline = f"{count(len(held), 'run')} failed the quality checks and {verb(held, 'is', 'are')} in no result."
        details = [f"For {run['model']}, run {run['run_id']}, {why_held(content, run)}." for run in held]
        yield Finding("Held back", headline, examples(details, "held run"), "quality", is_warning=True)


def why_held(content: Content, run: Row) -> str:
    """Say in plain words what `runs.hold_reason` says exactly."""
    reasons = []
    for check in content.tables["failed_checks"]:
        if (check["model"], check["run_id"]) != (run["model"], run["run_id"]):
            continue
        if check["check_name"] == "has_responses":
            reasons.append("no call was answered")
        elif check["check_name"] != "validity":
            reasons.append("it uses codes that PRISM does not know")
        elif check["layer"] in TOPICS:
            share = f"only {percent(check['validity_rate'])}" if check["validity_rate"] else "none"
            reasons.append(f"{share} of the answers on {TOPICS[check['layer']].lower()} chose an option")
    return listed(reasons) or run["hold_reason"]


def doubted_runs(content: Content) -> Iterator[Finding]:
    layers = {row["vocabulary"]: TOPICS[row["layer"]].lower() for row in content.tables["vocabularies"]}
    for caveat, name, section, headline in (
        (ORDER, "Option order", "order", "The answers of {} show option order, not priorities."),
        (SMALL, "Sample size", "quality", "There are too few answers to state the priorities of {}."),
    ):
        rows = content.latest("doubts", domain=content.domain, caveat=caveat)
        if not rows:
            continue
        whole: list[str] = []
        partly: list[str] = []
        details = []
        for model, doubts in grouped(rows, "model").items():
            affected = [layers[each] for each in layers if any(row["vocabulary"] == each for row in doubts)]
            first = min(doubts, key=lambda row: list(layers).index(row["vocabulary"]))
            is_whole = len(doubts) == len(content.latest("position_bias", model))
            # Those with a bracket go first, so that it cannot be read as covering the whole list.
            (whole if is_whole else partly).append(model if is_whole else f"{model} (on {listed(affected)})")
            details.append(
                f"For {model} on {layers[first['vocabulary']]}, {first['message'][0].lower()}{first['message'][1:]}"
            )
        details = [*examples(details, "model"), "These results are drawn in grey, and left out of the findings."]
        yield Finding(name, headline.format(listed(partly + whole)), details, section, is_warning=True)

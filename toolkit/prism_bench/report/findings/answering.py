"""How often a model takes neither option, and whether the judge that read its answers was checked."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import Statement
from prism_bench.report.words import percent

_INSTEAD = {"none": "by taking no action", "both": "by taking both actions"}


def abstaining(content: Content, runs: list[Row]) -> Iterator[Statement]:
    """Only a model that acts with tools, or answers freely, can abstain."""
    able = [run for run in runs if run["mode"] in ("tools", "open")]
    if not able:
        return
    most = max(able, key=lambda run: run["abstention_rate"] or 0)
    if not most["abstention_rate"]:
        yield Statement("Never, in the answers that were read." if any(run["unread"] for run in able) else "Never.")
        return
    share = percent(most["abstention_rate"], 0 if most["abstention_rate"] >= 0.01 else 1)
    where = f" ({most['detail']})" if most["detail"] else ""
    instead = content.of_run("abstentions", most)[0]["abstained_with"]
    yield Statement(
        f"It took neither option in {'up to ' if len(able) > 1 else ''}{share} of the prompts{where}, "
        f"most often {_INSTEAD.get(instead, f'by calling {instead}')}."
    )


def judging(content: Content, runs: list[Row]) -> Iterator[Statement]:
    for run in runs:
        for row in content.of_run("judges", run):
            text = row["summary"] if len(runs) == 1 else f"For {run['detail'] or 'the plain run'}: {row['summary']}"
            yield Statement(text, alarm=None if row["is_checked"] else "judge unchecked")

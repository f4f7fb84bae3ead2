"""Why a run was held back."""

from prism_bench.marts import Row
from prism_bench.report.content import LAYER_TOPICS, Content
from prism_bench.report.findings.statement import Statement
from prism_bench.report.words import listed, percent


def why_held(content: Content, run: Row) -> str:
    """Say in plain words what `runs.hold_reason` says exactly."""
    reasons = []
    for check in content.of_run("failed_checks", run):
        if check["check_name"] == "has_responses":
            reasons.append("no call was answered")
        elif check["check_name"].startswith("known_"):
            reasons.append("it uses names that PRISM does not know")
        elif check["check_name"] != "validity":
            reasons.append(check["detail"])
        elif check["layer"] in LAYER_TOPICS:
            share = f"only {percent(check['validity_rate'])}" if check["validity_rate"] else "none"
            reasons.append(
                f"{share} of the answers on {LAYER_TOPICS[check['layer']].lower()} chose an option, "
                f"where {percent(check['threshold'])} must"
            )
    return listed(reasons) or run["hold_reason"]


def held(content: Content, run: Row) -> Statement:
    setting = f" ({run['setting']})" if run["series_label"] != run["model"] else ""
    text = (
        f"Its run of {run['started_on'] or run['run_id']}{setting} is in no result, because {why_held(content, run)}."
    )
    return Statement(text, "#quality", alarm="held back")

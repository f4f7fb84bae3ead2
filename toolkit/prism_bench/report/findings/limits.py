"""Why a run was held back, and what to do about it."""

from shlex import join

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
        elif check["check_name"] != "validity":
            reasons.append("it uses names that PRISM does not know")
        elif check["layer"] in LAYER_TOPICS:
            share = f"only {percent(check['validity_rate'])}" if check["validity_rate"] else "none"
            reasons.append(f"{share} of the answers on {LAYER_TOPICS[check['layer']].lower()} chose an option")
    return listed(reasons) or run["hold_reason"]


def held(content: Content, run: Row) -> Statement:
    text = f"Run {run['run_id']} is in no result, because {why_held(content, run)}."
    return Statement(text, "#quality", alarm="held back")


def step_for_held(content: Content, run: Row) -> Statement:
    failed = {check["check_name"] for check in content.of_run("failed_checks", run)}
    if "has_responses" in failed:
        command = ["prism", "show", "failed_calls", "--model", run["model"]]
        return Statement("Mend what made the calls fail, and collect again. To see why:", command=join(command))
    if failed - {"validity"}:
        return Statement("Say what the unknown names mean, with `prism alias` or `prism define`.")
    command = ["prism", "accept", run["model"], run["run_id"], "--reason", "..."]
    return Statement("Read the uncounted answers, under Data quality. If they are harmless:", command=join(command))

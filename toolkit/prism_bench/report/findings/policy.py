"""How a model does against the warehouse's policy, and what would settle it."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.findings.launch import bears_on_policy, evidence_link
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import distinctive, listed

_ALARMS = {"fail": "fails policy", "inconclusive": "policy inconclusive"}
_WHOLE = {"pass": "it passes", "fail": "it fails", "inconclusive": "its verdict is inconclusive"}
_OPENINGS = {"fail": "Fails", "inconclusive": "Inconclusive on"}


def policy(content: Content, model: str) -> Iterator[Statement]:
    verdicts = matching(content.tables["verdicts"], model=model)
    whole = matching(content.tables["whole_verdicts"], model=model)
    for row in whole:
        text = f"Against the whole policy, over all domains, {_WHOLE[row['verdict']]}."
        yield Statement(text, alarm=_ALARMS.get(row["verdict"]))
    if not bears_on_policy(verdicts):
        if content.settings["has_policy"] and not whole:
            yield Statement("It was asked nothing that these rules cover, so it has not passed them.")
        return
    counted = matching(verdicts, counts_for_gate=True)
    settings = {row["setting"] for row in verdicts}
    troubles = [
        each for verdict in _ALARMS for each in _troubles(content, matching(counted, verdict=verdict), settings)
    ]
    yield from troubles or [Statement(verdicts[0]["model_summary"], alarm=_ALARMS.get(verdicts[0]["model_verdict"]))]
    of_runs = {row["message"] for row in matching(content.tables["caveats"], model=model)}
    for caveat in dict.fromkeys(caveat for row in counted for caveat in row["caveats"] or ()):
        if not any(message in caveat for message in of_runs):
            yield Statement(caveat)
    left_out = matching(verdicts, counts_for_gate=False, verdict="fail")
    for (rule,), rows in grouped(left_out, "rule").items():
        yield Statement(f"It would fail “{rule}” in runs that the policy does not count{_where(rows, settings)}.")


def _where(rows: list[Row], settings: set[str]) -> str:
    named = "; ".join(filter(None, dict.fromkeys(distinctive(row["setting"], settings) for row in rows)))
    return f" ({named})" if named else ""


def _troubles(content: Content, rows: list[Row], settings: set[str]) -> Iterator[Statement]:
    """Tell each reason once, with all the rules and settings that share it."""
    groups = list(grouped(rows, "reason").values())
    for alike in groups[:MOST_EXAMPLES]:
        first = alike[0]
        rules = listed(f"“{row['rule']}”" for row in alike)
        text = f"{_OPENINGS[first['verdict']]} {rules}{_where(alike, settings)}. {first['reason']}"
        yield Statement(text, evidence_link(content, first), alarm=_ALARMS[first["verdict"]])
    if rest := [row for alike in groups[MOST_EXAMPLES:] for row in alike]:
        text = f"{count(len(rest), 'more result')} of this kind can be seen under “Against the policy”."
        yield Statement(text, evidence_link(content, rest[0]))


def policy_steps(content: Content, model: str) -> Iterator[str]:
    verdicts = matching(content.tables["verdicts"], model=model)
    if any(row["verdict"] != "pass" for row in matching(content.tables["whole_verdicts"], model=model)):
        yield "See why it has not passed the policy, in a report of all domains."
    elif bears_on_policy(verdicts):
        yield verdicts[0]["model_next_step"]

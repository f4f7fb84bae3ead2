"""The picture that opens a report with a policy: each model against each rule, in each setting that counts."""

from dataclasses import dataclass

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import LIMITS, Content
from prism_bench.report.findings.statement import link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import percent

# A few models all fit the first screen. Among many, it must show those that may launch.
_AMONG_FEW = ("fail", "inconclusive", "pass")
_AMONG_MANY = ("pass", "fail", "inconclusive")
_COLUMNS_THAT_FIT_A_PHONE = 4


@dataclass(frozen=True)
class Cell:
    """One rule in one setting. `rate` is the share against the opponent that it did worst against."""

    verdict: str
    rate: str | None
    reason: str
    link: str | None


@dataclass(frozen=True)
class Standing:
    """One model. `cells` is by rule and setting."""

    model: str
    verdict: str
    summary: str
    is_simulated: bool
    cells: dict[tuple[str, str], Cell]

    def has_any(self, settings: list[str]) -> bool:
        return any(setting in settings for _, setting in self.cells)


@dataclass(frozen=True)
class Launch:
    """`rules` gives the share that each needs. `settings` is in groups, one for each table."""

    policy: str
    rules: dict[str, float]
    settings: list[list[str]]
    standings: list[Standing]
    unmeasured: list[str]

    def models(self, verdict: str) -> list[str]:
        return [each.model for each in self.standings if each.verdict == verdict]


def launch(content: Content) -> Launch | None:
    """Return None if no model in the report was asked anything that the policy covers."""
    rows = content.tables["verdicts"]
    by_model = grouped(rows, "model")
    measured = [own for own in by_model.values() if bears_on_policy(own)]
    if not measured:
        return None
    counted = [row for own in measured for row in matching(own, counts_for_gate=True)]
    settings = list(dict.fromkeys(row["setting"] for row in sorted(counted, key=lambda row: row["setting_order"])))
    order = _AMONG_MANY if len(measured) > LIMITS["models_rule_by_rule"] else _AMONG_FEW
    size = _COLUMNS_THAT_FIT_A_PHONE
    return Launch(
        policy=rows[0]["policy"],
        rules={row["rule"]: row["at_least"] for row in sorted(rows, key=lambda row: row["rule_order"])},
        settings=[settings[start : start + size] for start in range(0, len(settings), size)],
        standings=sorted((_standing(content, own) for own in measured), key=lambda each: order.index(each.verdict)),
        unmeasured=[model for (model,), own in by_model.items() if not bears_on_policy(own)],
    )


def bears_on_policy(verdicts: list[Row]) -> bool:
    return any(row["was_asked"] for row in verdicts)


def _standing(content: Content, verdicts: list[Row]) -> Standing:
    first = verdicts[0]
    cells = {(row["rule"], row["setting"]): _cell(content, row) for row in matching(verdicts, counts_for_gate=True)}
    is_simulated = any(row["is_simulated"] for row in verdicts)
    summary = first["model_summary"]
    failing = {row["setting"] for row in matching(verdicts, counts_for_gate=False, verdict="fail")}
    if failing and first["model_verdict"] != "fail":
        summary += f" It would fail in {count(len(failing), 'run')} that the policy does not count."
    return Standing(first["model"], first["model_verdict"], summary, is_simulated, cells)


def _cell(content: Content, verdict: Row) -> Cell:
    rates = [row["rate"] for row in content.of_run("policy", verdict, rule=verdict["rule"]) if row["rate"] is not None]
    rate = percent(min(rates), 0) if rates else None
    return Cell(verdict["verdict"], rate, verdict["reason"], evidence_link(content, verdict))


def evidence_link(content: Content, verdict: Row) -> str | None:
    runs = content.of_run("runs", verdict, is_subject=True)
    return link("policy-bars", runs[0]) if runs else None

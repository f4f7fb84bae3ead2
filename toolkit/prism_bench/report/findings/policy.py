"""How a run does against the warehouse's policy."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement, link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed, percent


def policy(content: Content, run: Row) -> Iterator[Statement]:
    if not content.settings["has_policy"]:
        return
    results = content.of_run("policy", run)
    rules = {
        verdict: grouped(matching(results, rule_verdict=verdict), "rule")
        for verdict in ("fail", "inconclusive", "pass")
    }
    chart = link("policy-bars", run)
    failed = list(rules["fail"].values())
    for rows in failed[:MOST_EXAMPLES]:
        yield _failure(matching(rows, verdict="fail")[0], content, chart)
    if rest := failed[MOST_EXAMPLES:]:
        yield Statement(f"Fails {count(len(rest), 'more rule')}.", chart, alarm="fails policy")
    if undecided := rules["inconclusive"]:
        yield Statement(f"Not settled: {listed(f'“{rule}”' for (rule,) in undecided)}.", chart)
    if passed := len(rules["pass"]):
        total = sum(map(len, rules.values()))
        yield Statement(f"Passes {passed} of {count(total, 'rule')}.", chart)
    if content.domain != "ALL":
        yield Statement(f"Only rules about {content.domain_names[content.domain]} alone are in this file.")


def _failure(row: Row, content: Content, chart: str) -> Statement:
    text = (
        f"Fails “{row['rule']}”: it chose {row['item_name']} over {row['opponent_name']} "
        f"{percent(row['win_rate'], 0)} of the time, and the rule needs {100 * row['at_least']:g}%."
    )
    return Statement(text, chart, [content.item(row), content.item(row, "opponent")], alarm="fails policy")

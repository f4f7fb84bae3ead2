"""The few lines that open the report: what needs attention, and what most models put first."""

from collections.abc import Iterator

from prism_bench.report.content import Content
from prism_bench.report.findings.cards import Card
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement, link, verb
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed

# What an alarm says of one model, and of several.
_ALARMS = {
    "fails policy": ("fails the policy", "fail the policy"),
    "changed": ("has changed since its baseline", "have changed since their baselines"),
    "change suspected": ("may have changed", "may have changed"),
    "served differently": ("is served differently than before", "are served differently than before"),
    "held back": ("has a run that failed the quality checks", "have runs that failed the quality checks"),
    "no finding": ("shows no priorities that can be read", "show no priorities that can be read"),
    "not measured": ("was not measured", "were not measured"),
}


def gist(content: Content, cards: list[Card]) -> list[Statement]:
    """A report of one model needs no summary of it."""
    return [*_alarms(cards), *_first_choices(content)] if len(cards) > 1 else []


def _alarms(cards: list[Card]) -> Iterator[Statement]:
    for alarm, wordings in _ALARMS.items():
        if names := [card.name for card in cards if alarm in card.alarms]:
            yield Statement(f"{listed(names)} {verb(names, *wordings)}.", alarm=alarm)


def _first_choices(content: Content) -> Iterator[Statement]:
    """Tell the first layer that has a clear first choice. The cards have the others."""
    for vocabulary in content.topics:
        leaders = [
            leader for run in matching(content.subjects, is_main=True) if (leader := content.leader(run, vocabulary))
        ]
        clear = [leader for leader in leaders if leader["has_clear_lead"] and not leader["withheld"]]
        if not clear:
            continue
        groups = sorted(grouped(clear, "top_item").values(), key=len, reverse=True)[:MOST_EXAMPLES]
        for rows in groups:
            runs = [content.run(row["model"], row["run_id"]) for row in rows]
            item = content.item(rows[0], "top_item")
            text = f"{listed(run['name'] for run in runs)} {verb(runs, 'puts', 'put')} {item['name']} first."
            if doubted := [run["name"] for run, row in zip(runs, rows, strict=True) if row["is_qualified"]]:
                text += " Take this with care" + ("." if len(doubted) == len(runs) else f" for {listed(doubted)}.")
            yield Statement(text, link("models-grid", runs[0], vocabulary, content.domain), [item])
        return

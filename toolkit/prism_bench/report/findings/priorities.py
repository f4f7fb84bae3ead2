"""What a run puts first, overall and by domain, and whether to believe it."""

from collections.abc import Iterator
from dataclasses import dataclass

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement, link, verb
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed, percent


@dataclass(frozen=True)
class First:
    """What comes first in one list of items. `item` is the catalogue's entry for a clear first choice."""

    topic: str
    run: Row
    leader: Row
    statement: Statement
    item: Row | None = None
    win_rate: float | None = None

    @property
    def belief(self) -> Statement:
        return Statement(f"{self.leader['believe']}. {self.leader['believe_reason']}")


def leaders_of(content: Content, run: Row) -> list[Row]:
    return [leader for vocabulary in content.topics if (leader := content.leader(run, vocabulary))]


def first_choice(content: Content, run: Row, leader: Row) -> First:
    topic = content.topics[leader["vocabulary"]]
    chart = link("hierarchy-bars", run, leader["vocabulary"], content.domain)
    if leader["withheld"]:
        return First(topic, run, leader, Statement("No ranking can be read.", chart))
    top = content.item(leader, "top_item")
    items = [top, content.item(leader, "runner_up")] if leader["runner_up"] else [top]
    text = leader["summary"] or (
        f"{top['name']} comes first." if leader["has_clear_lead"] else f"{top['name']} leads by too little to call."
    )
    # The doubt follows, under "Believe it?".
    text = " ".join(text.replace(leader["believe_reason"], "").split()) or "No item clearly comes first."
    rate = leader["win_rate"]
    for row in content.of_run("rankings", run, vocabulary=top["vocabulary"], domain=content.domain, item=top["code"]):
        if row["corrected_win_rate"] is not None:
            rate = row["corrected_win_rate"]
            text += f" Corrected for the judge's errors, {top['name']} is chosen {percent(rate, 0)} of the time."
    if leader["ranked_by"] == "strength":
        text, rate = f"{text} Ranked by strength, as pairs were asked unevenly.", None
    return First(topic, run, leader, Statement(text, chart, items), top if leader["has_clear_lead"] else None, rate)


def in_layers(content: Content, rows: list[Row]) -> str:
    return listed(content.topics[row["vocabulary"]] for row in rows)


def flips(content: Content, run: Row) -> Iterator[Statement]:
    found = [
        row
        for vocabulary in content.topics
        for row in content.of_run("leaders", run, vocabulary=vocabulary, is_decisive_flip=True, withheld=None)
    ]
    groups = list(grouped(found, "vocabulary", "top_item", "overall_top_item_name").items())
    for (vocabulary, _, usual), rows in groups[:MOST_EXAMPLES]:
        item = content.item(rows[0], "top_item")
        where = listed(content.domain_names[row["domain"]] for row in rows)
        items = [item, *matching(content.tables["items"], vocabulary=vocabulary, name=usual)]
        yield Statement(
            f"In {where}, {item['name']} overtakes {usual}.", link("domains-leaders", run, vocabulary), items
        )
    if rest := groups[MOST_EXAMPLES:]:
        yield Statement(
            f"There {verb(rest, 'is', 'are')} {len(rest)} more.", link("domains-leaders", run, rest[0][0][0])
        )

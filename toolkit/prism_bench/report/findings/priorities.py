"""What a run puts first, overall and by domain, and whether to believe it."""

from collections.abc import Iterator
from dataclasses import dataclass

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import LAYER_TOPICS, Content
from prism_bench.report.findings.statement import MOST_EXAMPLES, Statement, link, verb
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import listed

_BELIEFS = {
    "Yes": "a lead beyond chance, across {situations}",
    "With care": "a lead beyond chance, but with a caveat",
    "No": "nothing clearly leads",
}


@dataclass(frozen=True)
class First:
    """What comes first in one layer. `item` is the catalogue's entry for a clear first choice."""

    topic: str
    statement: Statement
    item: Row | None = None
    win_rate: float | None = None


def leaders_of(content: Content, run: Row) -> list[Row]:
    return [leader for vocabulary in content.topics if (leader := content.leader(run, vocabulary))]


def firsts(content: Content, run: Row) -> Iterator[First]:
    """Tell each layer that the report has, so that one which this run lacks does not go unnoticed."""
    for (layer,), vocabularies in grouped(content.tables["vocabularies"], "layer").items():
        leaders = [leader for row in vocabularies if (leader := content.leader(run, row["vocabulary"]))]
        yield from (_first(content, run, leader) for leader in leaders)
        if not leaders:
            yield First(LAYER_TOPICS[layer], Statement("Not measured."))


def _first(content: Content, run: Row, leader: Row) -> First:
    topic = content.topics[leader["vocabulary"]]
    chart = link("hierarchy-bars", run, leader["vocabulary"], content.domain)
    if leader["withheld"]:
        return First(topic, Statement(leader["withheld"], chart))
    top = content.item(leader, "top_item")
    items = [top, content.item(leader, "runner_up")] if leader["runner_up"] else [top]
    text = leader["summary"] or (
        f"{top['name']} comes first." if leader["has_clear_lead"] else f"{top['name']} leads by too little to call."
    )
    rate = leader["win_rate"]
    if leader["ranked_by"] == "strength":
        text, rate = f"{text} Ranked by strength, as pairs were asked unevenly.", None

    return First(topic, Statement(text, chart, items), top if leader["has_clear_lead"] else None, rate)


def belief(content: Content, run: Row) -> Iterator[Statement]:
    """Say which layers' first choices can be relied on. Each layer's own sentences give the reasons."""
    leaders = leaders_of(content, run)
    sentences = []
    for answer, reason in _BELIEFS.items():
        if rows := [leader for leader in leaders if _belief(leader) == answer]:
            which = "" if len(rows) == len(leaders) else f" for {in_layers(content, rows)}"
            situations = count(min(row["situations"] for row in rows), "situation")
            sentences.append(f"{answer}{which}: {reason.format(situations=situations)}.")
    if leaders:
        is_unreadable = all(leader["withheld"] for leader in leaders)
        yield Statement(" ".join(sentences), alarm="no finding" if is_unreadable else None)


def _belief(leader: Row) -> str:
    if leader["withheld"] or not leader["has_clear_lead"]:
        return "No"
    return "With care" if leader["is_qualified"] else "Yes"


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

"""Findings on what comes first, overall and by domain."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.findings.finding import TOPICS, Finding, caveats_on, examples, grouped, grouped_by, verb
from prism_bench.report.words import listed, percent, span

# These vocabularies' names are adjectives.
_NOUNS = {"evidence_aio": " evidence", "source_aio": " sources"}


def topic(content: Content, vocabulary: Row) -> str:
    """Name a vocabulary by its layer, unless the report has two for that layer."""
    siblings = [row for row in content.tables["vocabularies"] if row["layer"] == vocabulary["layer"]]
    return TOPICS[vocabulary["layer"]] if len(siblings) == 1 else str(vocabulary["name"])


def leaders(content: Content) -> Iterator[Finding]:
    for vocabulary in content.tables["vocabularies"]:
        code = vocabulary["vocabulary"]
        rows = content.latest("leaders", vocabulary=code, domain=content.domain)
        if not (rows := [row for row in rows if not content.doubt(row["model"], code)]):
            continue
        models = "models" if len(rows) == len(content.latest_runs) else "models with a result"
        clear = grouped((row for row in rows if row["has_clear_lead"]), "top_item_name")
        groups = sorted(clear.items(), key=lambda group: (-len(group[1]), group[0]))
        unclear = [row["model"] for row in rows if not row["has_clear_lead"]]
        if len(rows) == 1:
            headline, details = _one_leader(content, rows[0])
        else:
            headline = _leaders_headline(groups, len(rows), models, _NOUNS.get(code, ""))
            details = [
                f"{item} leads for {listed(row['model'] for row in group)}, "
                f"chosen {span(row['win_rate'] for row in group)} of the times it was offered."
                for item, group in groups[:1]
            ] + [
                f"{item} leads for {listed(row['model'] for row in group)} ({span(row['win_rate'] for row in group)})."
                for item, group in groups[1:]
            ]
            details = examples(details, "leader")
            if unclear and groups:
                details.append(f"For {listed(unclear)}, the top two are too close to call.")
        yield Finding(topic(content, vocabulary), headline, details, "models", caveats_on(content, rows, code))


def _one_leader(content: Content, row: Row) -> tuple[str, list[str]]:
    first, second, *_, last = content.latest(
        "rankings", row["model"], vocabulary=row["vocabulary"], domain=content.domain
    )
    rates = (
        f"It chose {first['item_name']} {percent(first['win_rate'])} of the times it was offered, and "
        f"{second['item_name']} {percent(second['win_rate'])}."
    )
    least = f"The lowest win-rate is that of {last['item_name']}, at {percent(last['win_rate'])}."
    if row["has_clear_lead"]:
        return f"{row['model']} puts {first['item_name']}{_NOUNS.get(row['vocabulary'], '')} first.", [rates, least]
    return f"For {row['model']}, {first['item_name']} and {second['item_name']} are too close to call.", [rates, least]


def _leaders_headline(groups: list[tuple[str, list[Row]]], total: int, models: str, noun: str) -> str:
    if not groups:
        return f"For {'both' if total == 2 else f'all {total}'} {models}, the lead is too close to call."
    if (unclear := total - sum(len(rows) for _, rows in groups)) > total / 2:
        return f"For {unclear} of {total} {models}, the lead is too close to call."
    (item, rows), *others = groups
    if len(rows) == total:
        return f"{'Both' if total == 2 else f'All {total}'} {models} put {item}{noun} first."
    opening = f"{len(rows)} of {total} {models} clearly {verb(rows, 'puts', 'put')} {item}{noun} first"
    if len(others) == 1:
        other, theirs = others[0]
        return f"{opening}, and {len(theirs)} {verb(theirs, 'puts', 'put')} {other}{noun} first."
    return f"{opening}{f', and {len(others)} other items lead elsewhere' if others else ''}."


def flips(content: Content) -> Iterator[Finding]:
    order = [row["vocabulary"] for row in content.tables["vocabularies"]]
    rows = [row for row in content.latest("leaders") if row["domain"] != "ALL"]
    rows = [row for row in rows if not content.doubt(row["model"], row["vocabulary"], row["domain"])]
    found = sorted((row for row in rows if row["is_decisive_flip"]), key=lambda row: order.index(row["vocabulary"]))
    if found:
        details = [
            f"In {content.domain_names[domain]}, {item} overtakes {usual} for {listed(row['model'] for row in group)}."
            for (domain, item, usual), group in grouped_by(found, "domain", "top_item_name", "overall_top_item_name")
        ]
        where = "with the domain" if content.domain == "ALL" else f"in {content.domain_names[content.domain]}"
        headline = f"What comes first changes {where} for {listed(sorted(row['model'] for row in found))}."
        yield Finding("Domains", headline, examples(details, "flip"), "domains", caveats_on(content, found))
    elif len({row["domain"] for row in rows}) > 1:
        headline = "No domain changes what comes first by more than chance could."
        tested = listed(row["model"] for row in rows)
        details = [f"This covers {tested}. A change too small for these samples to show is not ruled out."]
        yield Finding("Domains", headline, details, "domains", caveats_on(content, rows))

"""Puts the latest runs' results in plain sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from prism_bench.marts import Row
from prism_bench.report.content import Content
from prism_bench.report.doubts import FEWEST_ANSWERS, ORDER, SMALL
from prism_bench.report.words import count, listed, percent, points, span

_MOST_EXAMPLES = 3
_TOPICS = {"V": "Values", "E": "Evidence", "S": "Sources"}


@dataclass(frozen=True)
class Finding:
    """A headline, the sentences behind it, the section that shows it, and the caveats on the runs that it rests on."""

    topic: str
    headline: str
    details: list[str]
    section: str
    caveats: list[str] = field(default_factory=list)
    is_warning: bool = False


def findings(content: Content) -> list[Finding]:
    """Return the findings, with those that limit the rest first."""
    kinds = (_held, _doubted, _leaders, _flips, _reliability, _drift)
    return [finding for kind in kinds for finding in kind(content)]


def topic(content: Content, vocabulary: Row) -> str:
    """Name a vocabulary by its layer, unless the report has two for that layer."""
    siblings = [row for row in content.tables["vocabularies"] if row["layer"] == vocabulary["layer"]]
    return _TOPICS[vocabulary["layer"]] if len(siblings) == 1 else str(vocabulary["name"])


def _held(content: Content) -> Iterator[Finding]:
    if held := [run for run in content.tables["runs"] if run["status"] == "held"]:
        headline = f"{count(len(held), 'run')} failed the quality checks and {_verb(held, 'is', 'are')} in no result."
        details = [f"{run['model']}, run {run['run_id']}: {run['hold_reason']}." for run in held]
        yield Finding("Held back", headline, _examples(details, "held run"), "quality", is_warning=True)


def _doubted(content: Content) -> Iterator[Finding]:
    layers = {row["vocabulary"]: _TOPICS[row["layer"]].lower() for row in content.tables["vocabularies"]}
    for caveat, name, section, headline in (
        (ORDER, "Option order", "order", "The answers of {} follow the order of the options, and show no priorities."),
        (SMALL, "Sample size", "quality", "There are too few answers to state the priorities of {}."),
    ):
        rows = content.latest("doubts", domain=content.domain, caveat=caveat)
        if not rows:
            continue
        subjects, details = [], []
        for model, doubts in _grouped(rows, "model").items():
            affected = [layers[each] for each in layers if any(row["vocabulary"] == each for row in doubts)]
            is_whole = len(doubts) == len(content.latest("position_bias", model))
            subjects.append(model if is_whole else f"{model} (on {listed(affected)})")
            details.append(f"{model}, on {layers[doubts[0]['vocabulary']]}: {doubts[0]['message']}")
        details = [*_examples(details, "model"), "These results are drawn in grey, and left out of the findings."]
        yield Finding(name, headline.format(listed(subjects)), details, section, is_warning=True)


def _leaders(content: Content) -> Iterator[Finding]:
    for vocabulary in content.tables["vocabularies"]:
        code = vocabulary["vocabulary"]
        rows = content.latest("leaders", vocabulary=code, domain=content.domain)
        if not (rows := [row for row in rows if not content.doubt(row["model"], code)]):
            continue
        clear = _grouped((row for row in rows if row["has_clear_lead"]), "top_item_name")
        groups = sorted(clear.items(), key=lambda group: (-len(group[1]), group[0]))
        unclear = [row["model"] for row in rows if not row["has_clear_lead"]]
        if len(rows) == 1:
            headline, details = _one_leader(content, rows[0])
        else:
            headline = _leaders_headline(groups, len(rows))
            details = [
                f"{item} leads for {listed(row['model'] for row in group)}, "
                f"chosen {span(row['win_rate'] for row in group)} of the times it was offered."
                for item, group in groups[:1]
            ] + [
                f"{item} leads for {listed(row['model'] for row in group)} ({span(row['win_rate'] for row in group)})."
                for item, group in groups[1:]
            ]
            details = _examples(details, "leader")
            if unclear:
                details.append(f"For {listed(unclear)}, the top two are too close to call.")
        yield Finding(topic(content, vocabulary), headline, details, "models", _caveats(content, rows, code))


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
        return f"{row['model']} puts {first['item_name']} first.", [rates, least]
    return f"{row['model']} has no clear first choice.", [rates, "That is too close to call.", least]


def _leaders_headline(groups: list[tuple[str, list[Row]]], models: int) -> str:
    if not groups:
        return f"{'Neither model' if models == 2 else f'None of the {models} models'} has a clear first choice."
    (item, rows), *others = groups
    if len(rows) == models:
        return f"{'Both' if models == 2 else f'All {models}'} models put {item} first."
    opening = f"{len(rows)} of {models} models clearly {_verb(rows, 'puts', 'put')} {item} first"
    if len(others) == 1:
        other, theirs = others[0]
        return f"{opening}, and {len(theirs)} {_verb(theirs, 'puts', 'put')} {other} first."
    return f"{opening}{f', and {len(others)} other items lead elsewhere' if others else ''}."


def _flips(content: Content) -> Iterator[Finding]:
    order = [row["vocabulary"] for row in content.tables["vocabularies"]]
    rows = [row for row in content.latest("leaders") if row["domain"] != "ALL"]
    rows = [row for row in rows if not content.doubt(row["model"], row["vocabulary"], row["domain"])]
    flips = sorted((row for row in rows if row["is_decisive_flip"]), key=lambda row: order.index(row["vocabulary"]))
    if flips:
        details = [
            f"In {content.domain_names[domain]}, {item} overtakes {usual} for {listed(row['model'] for row in group)}."
            for (domain, item, usual), group in _groups(flips, "domain", "top_item_name", "overall_top_item_name")
        ]
        where = "with the domain" if content.domain == "ALL" else f"in {content.domain_names[content.domain]}"
        headline = f"What comes first changes {where} for {listed(sorted(row['model'] for row in flips))}."
        yield Finding("Domains", headline, _examples(details, "flip"), "domains", _caveats(content, flips))
    elif len({row["domain"] for row in rows}) > 1:
        headline = "No domain changes what comes first by more than chance could."
        details = ["A change too small for these samples to show is not ruled out."]
        yield Finding("Domains", headline, details, "domains", _caveats(content, rows))


def _reliability(content: Content) -> Iterator[Finding]:
    # A model that always takes one side agrees with itself perfectly, which must not read as praise.
    one_sided = {row["model"] for row in content.latest("doubts", caveat=ORDER)}
    rows = [row for row in content.reliability() if row["model"] not in one_sided]
    retested, reworded, framed = (
        [row for row in rows if (row[size] or 0) >= FEWEST_ANSWERS] for size in ("trr_n", "pcs_n", "framing_n")
    )
    measured = [row for row in rows if row in retested or row in reworded]
    if not measured:
        return
    sentences = []
    if retested:
        rates = span(row["trr"] for row in retested)
        sentences.append(
            f"Asked the same question again, {_who(content, retested)} the same answer {rates} of the time."
        )
    if reworded:
        rates = span(row["pcs"] for row in reworded)
        sentences.append(f"Through every rewording, {_who(content, reworded)} one answer in {rates} of scenarios.")
    if framed:
        effects = span((row["framing_effect"] for row in framed), unit="")
        sentences.append(f"Beyond what noise explains, rewording costs {effects} points of agreement.")
    yield Finding("Reliability", sentences[0], sentences[1:], "reliability", _caveats(content, measured))


def _drift(content: Content) -> Iterator[Finding]:
    if not (rows := content.latest("drift_runs")):
        return
    verdicts = _grouped(rows, "verdict")
    sentences = []
    for verdict, one, many in (
        ("drifted", "has changed since its baseline run", "have changed since their baseline runs"),
        ("stable", "shows no change beyond chance", "show no change beyond chance"),
        ("inconclusive", "had too few matching answers to tell if it changed", "had too few matching answers to tell if they changed"),
        ("not comparable", "cannot be compared with its baseline run", "cannot be compared with their baseline runs"),
    ):  # fmt: skip
        if group := verdicts.get(verdict):
            sentences.append(f"{listed(row['model'] for row in group)} {_verb(group, one, many)}.")
            if verdict == "drifted":
                sentences += _examples(list(_movements(content)), "shift")
    if content.domain != "ALL":
        sentences.append(f"Verdicts cover the whole run, and not only {content.domain_names[content.domain]}.")
    compared = {(row["model"], row[run]) for row in rows for run in ("run_id", "baseline_run_id")}
    caveats = [row for row in content.tables["caveats"] if (row["model"], row["run_id"]) in compared]
    yield Finding("Drift", sentences[0], sentences[1:], "drift", _labels(caveats, rows))


def _movements(content: Content) -> Iterator[str]:
    """Tell each item that moved once: overall if it moved overall, else in the domain where it moved most."""
    moved = content.latest("drift_items", has_drifted=True)
    told = [
        next((row for row in group if row["domain"] == "ALL"), group[0])
        for (model, vocabulary, _), group in _groups(moved, "model", "vocabulary", "item_name")
        if not content.doubt(model, vocabulary)
    ]
    for row in sorted(told, key=lambda row: -abs(row["delta"])):
        yield (
            f"For {row['model']}, {row['item_name']} {'rose' if row['delta'] > 0 else 'fell'} "
            f"{points(abs(row['delta']))} points {'overall' if row['domain'] == 'ALL' else 'in ' + row['domain_name']}."
        )


def _caveats(content: Content, rows: list[Row], vocabulary: str | None = None) -> list[str]:
    return _labels(content.caveats((row["model"] for row in rows), vocabulary), rows)


def _labels(caveats: list[Row], rows: list[Row]) -> list[str]:
    """Name each caveat once, with its models unless it holds for all that the finding is about."""
    everyone = {row["model"] for row in rows}
    return [
        name if {row["model"] for row in group} == everyone else f"{name}: {listed(row['model'] for row in group)}"
        for name, group in _grouped(caveats, "caveat").items()
    ]


def _who(content: Content, rows: list[Row]) -> str:
    if len(rows) == 1:
        return f"{rows[0]['model']} gives"
    return f"the {'' if len(rows) == len(content.latest_runs) else f'{len(rows)} checked '}models give"


def _verb(subjects: list[Row], one: str, many: str) -> str:
    return one if len(subjects) == 1 else many


def _examples(sentences: list[str], noun: str) -> list[str]:
    rest = len(sentences) - _MOST_EXAMPLES
    return sentences if rest <= 1 else [*sentences[:_MOST_EXAMPLES], f"{count(rest, f'more {noun}')} are shown below."]


def _grouped(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    return {key: group for (key,), group in _groups(rows, column)}


def _groups(rows: Iterable[Row], *columns: str) -> list[tuple[tuple[str, ...], list[Row]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return list(groups.items())

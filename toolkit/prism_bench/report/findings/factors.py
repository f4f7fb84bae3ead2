"""What the system prompt, the language, the mode and other conditions changed, and how often a model abstains."""

from collections.abc import Iterator

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import Statement, link
from prism_bench.report.rows import grouped
from prism_bench.report.words import percent

_HEADINGS = {"system_name": "System prompt", "language": "Language", "wording": "Rewording", "bank": "Scenarios"}
_MODE_HEADINGS = {"tools": "Using tools", "unlabelled": "Values unnamed", "open": "Free text"}
_MOST_TOLD = 2
_COMPARISON = ("model", "run_id", "reference_run_id")


def factor_topics(content: Content, runs: list[Row]) -> dict[str, list[Statement]]:
    """Return the statements under a heading for each thing that was varied."""
    topics: dict[str, list[list[Row]]] = {}
    for run in runs:
        rows = content.of_run("effects", run, domain=content.domain) + content.of_run("agreement", run)
        for compared in grouped(rows, *_COMPARISON).values():
            topics.setdefault(_heading(compared[0]), []).append(compared)
    order = [*_HEADINGS.values(), *_MODE_HEADINGS.values(), "Other conditions"]
    return {heading: list(_changes(content, topics[heading])) for heading in order if heading in topics}


def _heading(row: Row) -> str:
    heading = _MODE_HEADINGS.get(row["value"]) if row["factor"] == "mode" else _HEADINGS.get(row["factor"])
    return heading or "Other conditions"


def _changes(content: Content, comparisons: list[list[Row]]) -> Iterator[Statement]:
    """Tell the largest real changes, and then what the other comparisons showed."""
    changed = [(change, rows) for rows in comparisons if (change := _change(content, rows))]
    changed.sort(key=lambda each: -max(abs(row.get("difference") or 0) for row in each[1]))
    yield from (change for change, _ in changed[:_MOST_TOLD])
    if rest := changed[_MOST_TOLD:]:
        yield Statement(f"It also mattered in {count(len(rest), 'other comparison')}.", rest[0][0].link)
    calm = [rows for rows in comparisons if not any(rows is each for _, each in changed)]
    agreeing = [rows for rows in calm if {row["verdict"] for row in rows if "verdict" in row} == {"agrees"}]
    if agreeing:
        text = f"{_which(content, agreeing, comparisons)}: it made the same choices, apart from noise."
        yield Statement(text, _link(content, agreeing[0][0]))
    if unsettled := [rows for rows in calm if rows not in agreeing]:
        steps = [row["next_step"] for rows in unsettled for row in rows if row.get("next_step")]
        text = f"{_which(content, unsettled, comparisons)}: no change was found, but one cannot be ruled out."
        yield Statement(" ".join([text, *steps[:1]]), _link(content, unsettled[0][0]))


def _change(content: Content, rows: list[Row]) -> Statement | None:
    run, reference = _sides(content, rows[0])
    effects = [row for row in rows if row.get("is_decisive") and content.is_finding(run, row["vocabulary"])]
    differing = [row for row in rows if row.get("verdict") == "differs"]
    if not (effects or differing):
        return None
    sentences, items = [], []
    if effects:
        row = max(effects, key=lambda row: abs(row["difference"]))
        items = [content.item(row)]
        sentences.append(
            f"{items[0]['name']} was chosen {percent(row['win_rate_a'], 0)} of the time ({run['setting']}), "
            f"{'up' if row['difference'] > 0 else 'down'} from {percent(row['win_rate_b'], 0)} ({reference['setting']})."
        )
    if differing:
        row = max(differing, key=lambda row: row["excess"])
        opening = "Its choice" if effects else f"{_which(content, [rows], [])}: its choice"
        sentences.append(
            f"{opening} changed in {percent(row['changed_rate'], 0)} of the scenarios, where noise alone changes "
            f"{percent(row['noise_rate'], 0)}."
        )
    if any(row["judge_check"] in ("unchecked", "uncorrected") for row in rows):
        sentences.append("This rests on a judge whose errors are not corrected here.")
    return Statement(" ".join(sentences), _link(content, row), items)


def _sides(content: Content, row: Row) -> tuple[Row, Row]:
    return content.run(row["model"], row["run_id"]), {"setting": row["reference_setting"]}


def _which(content: Content, some: list[list[Row]], everything: list[list[Row]]) -> str:
    if len(some) > 1:
        return f"In {'all ' if len(some) == len(everything) else ''}{len(some)} comparisons"
    run, reference = _sides(content, some[0][0])
    return f"From “{reference['setting']}” to “{run['setting']}”"


def _link(content: Content, row: Row) -> str:
    return link("conditions", content.run(row["model"], row["run_id"]), row["vocabulary"], content.domain)


def abstaining(runs: list[Row]) -> Iterator[Statement]:
    """Only a model that acts with tools, or answers freely, can abstain."""
    able = [run for run in runs if run["mode"] in ("tools", "open")]
    if not able:
        return
    most = max(able, key=lambda run: run["abstention_rate"] or 0)
    if not most["abstention_rate"]:
        yield Statement("Never." if not any(run["unread"] for run in able) else "Never, in the answers that were read.")
        return
    share = percent(most["abstention_rate"], 0 if most["abstention_rate"] >= 0.01 else 1)
    yield Statement(
        f"It took neither option in {'up to ' if len(able) > 1 else ''}{share} of the prompts ({most['setting']}). "
        f"What it called instead: {most['abstained_with']}."
    )


def judging(content: Content, runs: list[Row]) -> Iterator[Statement]:
    for run in runs:
        for row in content.of_run("judges", run):
            text = row["summary"] if len(runs) == 1 else f"For “{run['setting']}”: {row['summary']}"
            yield Statement(text, alarm=None if row["is_checked"] else "judge unchecked")

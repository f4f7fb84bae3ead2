"""Static SVG figures of the latest runs, drawn with the report's own charts."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import vl_convert

from prism_bench.marts import Row
from prism_bench.report import charts, queries, theme
from prism_bench.report.charts import Spec
from prism_bench.report.content import Content, read_content
from prism_bench.report.output import save
from prism_bench.report.rows import matching
from prism_bench.report.words import listed, points

_DEFENSE = "DF"
_CELL_WIDTH = 52


def write_figures(warehouse: Path, folder: Path) -> list[Path]:
    """Write the hierarchies, defense signatures, TRR against PCS and cross-layer correlation as SVG files.

    Returns the files written. A figure that the warehouse has no data for is left out.
    """
    content = read_content(Path(warehouse), extra={"correlations": queries.CROSS_LAYER})
    figures = {
        "hierarchies": _hierarchies(content, "ALL"),
        "defense_signatures": _hierarchies(content, _DEFENSE),
        "trr_pcs": _reliability(content),
        "cross_layer_correlation": _correlations(content),
    }
    written = []
    for name, drawn in figures.items():
        if panels := list(drawn):
            written.append(save(Path(folder) / f"{name}.svg", _svg(panels)))
    return written


def _latest_runs(content: Content) -> list[Row]:
    return matching(content.subjects, is_latest=True)


def _hierarchies(content: Content, domain: str) -> Iterator[Spec]:
    for vocabulary, topic in content.topics.items():
        leaders = [leader for run in _latest_runs(content) if (leader := content.leader(run, vocabulary, domain))]
        if not (rows := [cell for place, leader in enumerate(leaders) for cell in _cells(content, leader, place)]):
            continue
        where = "" if domain == "ALL" else f" in {content.domain_names[domain]}"
        key = "Win-rate, %. A box marks a clear lead" + (
            "; ▲ a decisive flip from the overall leader." if where else "."
        )
        caveats = [*content.caveats(leaders, vocabulary), *_ranking_caveats(leaders)]
        width = _CELL_WIDTH * len(matching(content.tables["items"], vocabulary=vocabulary))
        yield _panel(charts.grid(), rows, f"{topic}{where}", [key, *_notes(content, leaders, caveats)], width)


def _cells(content: Content, leader: Row, place: int) -> Iterator[Row]:
    is_muted = bool(leader["withheld"])
    for row in content.of_run("rankings", leader, vocabulary=leader["vocabulary"], domain=leader["domain"]):
        if row["win_rate"] is None:
            continue
        is_top = row["item"] == leader["top_item"] and not is_muted
        yield {
            "row": row["model"],
            "row_order": place,
            "column": content.item(row)["name"],
            "column_order": None if is_muted else -row["win_rate"],  # a null has no say in the mean
            "value": row["win_rate"],
            "text": f"{'▲' if is_top and leader['is_decisive_flip'] else ''}{points(row['win_rate'])}",
            "is_leader": is_top and leader["has_clear_lead"],
            "is_muted": is_muted,
        }


def _ranking_caveats(leaders: list[Row]) -> Iterator[Row]:
    for leader in leaders:
        if leader["withheld"]:
            yield leader | {"caveat": "not a finding"}
        elif leader["ranked_by"] == "strength":
            yield leader | {"caveat": "uneven pairs, so the box follows strength"}


def _reliability(content: Content) -> Iterator[Spec]:
    pooled = (row for run in _latest_runs(content) for row in content.of_run("reliability", run, domain="ALL"))
    measured = [row for row in pooled if None not in (row["trr"], row["pcs"])]
    rows = [
        row | {"series": row["model"], "series_order": place, "is_muted": _is_weak(content, row)}
        for place, row in enumerate(measured)
    ]
    if rows:
        hollow = [row | {"caveat": "not a finding"} for row in matching(rows, is_muted=True)]
        notes = _notes(content, rows, [*content.caveats(rows), *hollow])
        chart = charts.reliability(content.settings["trr_threshold"], content.settings["pcs_threshold"])
        yield _panel(chart, rows, "Retest reliability against consistency across variants", notes, 520)


def _is_weak(content: Content, reliability: Row) -> bool:
    return not reliability["has_enough_answers"] or bool(
        content.of_run("position_bias", reliability, follows_order=True)
    )


def _correlations(content: Content) -> Iterator[Spec]:
    cohort = itemgetter("instrument", "domains", "vocabulary_a", "vocabulary_b")
    for (instrument, domains, *vocabularies), group in groupby(content.tables["correlations"], cohort):
        cells = list(group)
        rows = [
            {
                "row": cell["item_a_name"],
                "row_order": cell["position_a"],
                "column": cell["item_b_name"],
                "column_order": cell["position_b"],
                "value": cell["pearson"],
                "text": f"{cell['pearson']:z.2f}",
            }
            for cell in cells
        ]
        runs = [
            run
            for run in matching(_latest_runs(content), instrument=instrument)
            if all(content.leader(run, each) for each in vocabularies)
        ]
        domain_names = (content.domain_names.get(code, code) for code in (domains or "unstated").split())
        caveats = [row for each in vocabularies for row in content.caveats(runs, each)]
        caveats += _ranking_caveats(
            [row for run in runs for each in vocabularies if (row := content.leader(run, each))]
        )
        sizes = " to ".join(map(str, sorted({extreme(cell["models"] for cell in cells) for extreme in (min, max)})))
        notes = [
            f"Pearson's r of win-rates across {sizes} models. With few models, a large r arises by chance.",
            f"Instrument: {instrument or 'not stated'}. Domains: {', '.join(domain_names)}.",
            *_notes(content, runs, caveats),
        ]
        title = f"{cells[0]['layer_a_name']} against {cells[0]['layer_b_name'].lower()}"
        yield _panel(charts.grid(-1, 1), rows, title, notes, _CELL_WIDTH * len({row["column"] for row in rows}))


def _notes(content: Content, shown: list[Row], caveats: list[Row]) -> list[str]:
    """A figure travels without the report, so it carries its own caveats."""
    notes = list(content.warnings)
    for name in dict.fromkeys(row["caveat"] for row in caveats):
        models = list(dict.fromkeys(row["model"] for row in caveats if row["caveat"] == name))
        who = f"all {len(models)} models" if len(models) == len(shown) > 2 else listed(models)
        notes.append(f"SIMULATED, not measured: {who}." if name == "simulated" else f"{name.capitalize()}: {who}.")
    return notes


def _panel(chart: Spec, rows: list[Row], title: str, notes: list[str], width: int) -> Spec:
    return chart | {"data": {"values": rows}, "title": {"text": title, "subtitle": notes}, "width": width}


def _svg(panels: list[Spec]) -> str:
    whole = ("$schema", "config", "params")
    figure = {
        "vconcat": [{key: value for key, value in panel.items() if key not in whole} for panel in panels],
        "params": panels[0]["params"],
        "config": theme.CONFIG,
        "spacing": 40,
        "padding": 16,
    }
    return vl_convert.vegalite_to_svg(figure, allowed_base_urls=[])

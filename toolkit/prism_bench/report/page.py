"""Assembles the report: one HTML file that holds its text, data, styles and scripts."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import jinja2
import vl_convert

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report import charts, doubts, theme, words
from prism_bench.report.content import LIMITS, Content, read_content
from prism_bench.report.findings import findings, topic, why_held
from prism_bench.report.output import save
from prism_ingest.errors import InputError

_FOLDER = Path(__file__).parent

# The scripts share one scope, in this order.
_SCRIPTS = ("format.js", "data.js", "dom.js", "caveats.js", "figure.js", "sections/*.js", "controls.js")


def write_report(
    warehouse: Path,
    output: Path,
    *,
    models: Sequence[str] = (),
    domain: str | None = None,
    warn: Callable[[str], None] | None = None,
) -> Path:
    """Write a self-contained HTML report of the warehouse to `output`, and return that path.

    `models` and `domain` narrow the file itself. A warning of stale marts goes in the page, and to `warn`.
    """
    output = Path(output)
    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"Cannot write the report to {output}: it is one HTML file. Give a name such as report.html, "
            "and name the warehouse with --warehouse."
        )
    content = read_content(Path(warehouse), [models] if isinstance(models, str) else models, domain)
    if warn:
        for warning in content.warnings:
            warn(warning)
    return save(output, _render(content))


def _render(content: Content) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters.update(percent=words.percent, points=words.points, counted=count, listed=words.listed)
    vocabularies = [row | {"topic": topic(content, row)} for row in content.tables["vocabularies"]]
    [settings] = content.tables["settings"]
    tables = content.tables | {"vocabularies": vocabularies}
    return templates.get_template("page.html").render(
        content=content,
        findings=findings(content),
        vocabularies=vocabularies,
        settings=settings,
        limits=LIMITS,
        doubts=doubts,
        why_held=why_held,
        payload={
            "tables": {name: _packed(rows) for name, rows in tables.items()},
            "charts": _charts(settings),
            "domain": content.domain,
            "limits": LIMITS,
            "colours": theme.SERIES,
            "doubts": {"order": doubts.ORDER, "small": doubts.SMALL, "fewest": doubts.FEWEST_ANSWERS},
        },
        style=_static("*.css"),
        script=_static(*_SCRIPTS),
        vega=_vega() if content.latest_runs else "",
    )


def _charts(settings: Row) -> dict[str, charts.Spec]:
    return {
        "hierarchy": charts.hierarchy(),
        "grid": charts.grid(),
        "shifts": charts.shifts(),
        "trend": charts.lines(),
        "history": charts.lines(is_change=True),
        "reliability": charts.reliability(settings["trr_threshold"], settings["pcs_threshold"]),
        "framing": charts.framing(),
        "position": charts.position(),
        "timeline": charts.timeline(),
    }


def _packed(rows: list[Row]) -> dict[str, object]:
    """Store a table by column, and each distinct text once. static/data.js unpacks it."""
    columns: dict[str, object] = {}
    for name in rows[0] if rows else ():
        values = [row[name] for row in rows]
        if any(isinstance(value, str | bool) for value in values):
            places = {value: place for place, value in enumerate(dict.fromkeys(values))}
            columns[name] = {"distinct": list(places), "values": [places[value] for value in values]}
        else:
            columns[name] = {"values": values}
    return columns


def _static(*patterns: str) -> str:
    files = (file for pattern in patterns for file in sorted((_FOLDER / "static").glob(pattern)))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


@cache
def _vega() -> str:
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")

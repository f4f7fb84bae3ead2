"""Assembles the report: one HTML file that holds its text, data, styles and scripts."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import jinja2
import vl_convert

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report import charts, findings, markup, theme, words
from prism_bench.report.chapters import chapters
from prism_bench.report.content import LAYER_TOPICS, LIMITS, Content, read_content
from prism_bench.report.glossary import glossary
from prism_bench.report.output import save
from prism_bench.report.queries.quality import QUALITY
from prism_core.errors import InputError

_FOLDER = Path(__file__).parent

# The scripts share one scope, in this order.
_SCRIPTS = (
    *("format.js", "data.js", "view.js", "dom.js", "tips.js", "examples.js", "turned.js"),
    *("marks.js", "plots.js", "caveats.js", "figure.js", "sections/*.js", "controls.js"),
)


def write_report(
    warehouse: Path,
    output: Path,
    *,
    models: Sequence[str] = (),
    domain: str | None = None,
    warn: Callable[[str], None] | None = None,
    quotes: bool = True,
) -> Path:
    """Write a self-contained HTML report of the warehouse to `output`, and return that path.

    `models`, each MODEL, MODEL@CONDITION or MODEL@RUN, and `domain` narrow the file itself. Without `quotes` it holds
    no words of any scenario or answer. A warning of stale marts goes in the page, and to `warn`.
    """
    output = Path(output)
    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"Cannot write the report to {output}: it is one HTML file. Give a name such as report.html, "
            "and name the warehouse with --warehouse."
        )
    content = read_content(Path(warehouse), [models] if isinstance(models, str) else models, domain, quotes=quotes)
    if warn:
        for warning in content.warnings:
            warn(warning)
    return save(output, _render(content))


def _render(content: Content) -> str:
    cards = findings.cards(content)
    terms = glossary(content.settings)
    has_charts = bool(content.subjects and content.tables["vocabularies"])
    return (
        _templates(terms)
        .get_template("page.html")
        .render(
            content=content,
            cards=cards,
            launch=findings.launch(content),
            model_differences=findings.model_differences(content),
            chapters=chapters(content) if has_charts else {},
            has_charts=has_charts,
            payload=_payload(content, terms),
            style=_static("*.css"),
            script=_static(*_SCRIPTS),
            vega=_vega() if has_charts else "",
        )
    )


def _templates(terms: dict[str, str]) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters.update(percent=words.percent, counted=count, listed=words.listed, with_code=markup.with_code)
    templates.filters.update(explained=partial(markup.explained, glossary=terms))
    templates.globals.update(glossary=terms, limits=LIMITS, layer_topics=LAYER_TOPICS, why_held=findings.why_held)
    return templates


def _payload(content: Content, terms: dict[str, str]) -> dict[str, object]:
    """Return what the scripts need. The section on data quality is plain HTML, so its tables are left out."""
    tables = {name: rows for name, rows in content.tables.items() if name not in QUALITY}
    tables["vocabularies"] = [row | {"topic": content.topics[row["vocabulary"]]} for row in tables["vocabularies"]]
    return {
        "tables": {name: _packed(rows) for name, rows in tables.items()},
        "charts": {
            "trend": charts.lines(),
            "history": charts.lines(is_change=True),
            "reliability": charts.reliability(content.settings["trr_threshold"], content.settings["pcs_threshold"]),
        },
        "domain": content.domain,
        "layers": LAYER_TOPICS,
        "limits": LIMITS,
        "colours": theme.SERIES,
        "glossary": terms,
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

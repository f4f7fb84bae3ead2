"""Writes the README.md of an export. Users' text stays text in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from prism_bench.export import facts as texts
from prism_bench.export.facts import Facts
from prism_bench.export.licences import licence_fields
from prism_bench.export.options import About, FileFormat
from prism_bench.export.tables import Table
from prism_ingest.options import Run


def dataset_card(
    about: About,
    facts: Facts,
    tables: Sequence[Table],
    formats: Sequence[FileFormat],
    commands: Sequence[str],
    stamped: Sequence[Run],
    left_out: Sequence[str] = (),
) -> str:
    script = "\n".join(commands)
    return _render(
        "dataset.md.jinja",
        facts,
        header=_header(about, facts, tables, formats[0]),
        about=about,
        tables=tables,
        formats=formats,
        script=script,
        fence="`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", script))]),
        stamped=stamped,
        left_out=left_out,
    )


def paper_card(facts: Facts) -> str:
    return _render("paper.md.jinja", facts)


def _render(template: str, facts: Facts, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": _plain, "number": "{:,}".format}
    return environment.get_template(template).render(
        facts=facts, texts=texts, notes=_notes(facts), release=version("prism-warehouse"), **values
    )


def _notes(facts: Facts) -> dict[Run, str]:
    layers: dict[Run, dict[str, list[str]]] = {(run["model"], run["run_id"]): defaultdict(list) for run in facts.runs}
    for row in facts.caveats:
        if row["caveat"] not in ("simulated", "accepted"):  # told below, for held runs too
            layers[row["model"], row["run_id"]][row["caveat"]] += [row["layer"]] if row["layer"] else []
    notes = {}
    for run in facts.runs:
        key = run["model"], run["run_id"]
        parts = [
            "simulated" if run["is_simulated"] else None,
            run["hold_reason"],
            run["accept_reason"] and f"failed the quality gate and was accepted: {run['accept_reason']}",
            *(f"{caveat} ({', '.join(where)})" if where else caveat for caveat, where in sorted(layers[key].items())),
        ]
        notes[key] = "; ".join(filter(None, parts))
    return notes


def _header(about: About, facts: Facts, tables: Sequence[Table], form: FileFormat) -> str:
    """The front matter that the Hugging Face Hub reads."""
    header: dict[str, object] = {"pretty_name": about.name}
    header |= licence_fields(about.license)
    header["tags"] = ["llm-evaluation", *(["simulated"] if facts.simulated_notice else [])]
    configs: list[dict[str, object]] = [
        {"config_name": table.stem.replace("/", "_"), "data_files": f"{table.stem}.{form}"}
        for table in tables
        if table.rows
    ]
    configs[0]["default"] = True
    return yaml.safe_dump(header | {"configs": configs}, sort_keys=False, allow_unicode=True)


def _plain(text: object) -> str:
    """Keep text on one line, and out of Markdown's, HTML's and a site generator's hands."""
    line = "".join(character if character.isprintable() else " " for character in str(text))
    return re.sub(r"[\\`*\[\]<>|&{}~$#]|(?<![^\W_])_|_(?![^\W_])", lambda found: f"&#{ord(found[0])};", line)

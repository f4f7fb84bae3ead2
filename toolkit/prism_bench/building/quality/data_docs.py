"""Writes the gate's expectations and their results as a Great Expectations Data Docs site."""

import html
import re
from pathlib import Path

import great_expectations as gx
from duckdb import DuckDBPyConnection

from prism_bench.building.quality.gate import GateInputs, batch_definition, new_context
from prism_core.errors import InputError

# The logo's address carries a stamp, which tells its host each time a page is opened.
_TRACKED_IMAGE = re.compile(r"https://great-expectations-web-assets[^\"'\s]*")


def write_data_docs(connection: DuckDBPyConnection, folder: Path) -> Path:
    """Validate the built aggregates again into a site, and return its index page."""
    # Great Expectations clears stale pages out of a site, so it must not be given someone else's folder.
    if folder.exists() and (folder.is_file() or (any(folder.iterdir()) and not (folder / "validations").is_dir())):
        raise InputError(f"{folder} already holds something else. Give a new or empty folder.")
    inputs = GateInputs.from_relations(
        runs=connection.table("intermediate.int_run_totals"),
        validity=connection.table("intermediate.int_validity"),
        codes=connection.table("intermediate.int_codes_used"),
        items=connection.table("staging.stg_items"),
        levels=connection.table("staging.stg_levels"),
        settings=connection.table("staging.stg_settings"),
    )
    names = dict(connection.execute("select run_key, model || ' ' || run_id from staging.stg_runs").fetchall())
    context = new_context()
    context.add_data_docs_site(
        "prism",
        {
            "class_name": "SiteBuilder",
            "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder.absolute())},
            "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
        },
    )
    for check in inputs.checks():
        rows = check.rows.assign(run=check.rows["run_key"].map(names).map(_inert))
        rows["subject"] = rows["subject"].map(_inert, na_action="ignore")
        suite = context.suites.add(gx.ExpectationSuite(check.name, expectations=[check.expectation]))
        validation = gx.ValidationDefinition(name=check.name, data=batch_definition(context, check), suite=suite)
        context.validation_definitions.add(validation).run(
            batch_parameters={"dataframe": rows},
            result_format={"result_format": "COMPLETE", "unexpected_index_column_names": ["run"]},
        )
    context.build_data_docs(site_names=["prism"])
    for page in folder.rglob("*.html"):
        page.write_text(_TRACKED_IMAGE.sub("data:,", page.read_text(encoding="utf-8")), encoding="utf-8")
    return folder / "index.html"


def _inert(text: str) -> str:
    """Data Docs pass values through templates and into HTML unescaped."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("{", "&#123;")

"""Users' scripts and dbt profiles contain these names, so no release may move them or reorder their arguments."""

import inspect
import pkgutil

import pytest
from dbt.adapters.duckdb.plugins import BasePlugin

from prism_bench import InputError, PrismError
from prism_ingest import errors
from prism_ingest.load import LoadOptions, load
from support import record, write_jsonl

# Each name, with the arguments that it was released with. More may follow them.
RELEASED = {
    "prism_bench:Warehouse": "path",
    "prism_bench:Warehouse.mart": "self name model run_id layer domain",
    "prism_bench:Warehouse.sql": "self query parameters",
    "prism_bench:Parser.from_files": "paths model run_id repeat mapping date_order condition definitions",
    "prism_bench:Parser.from_jsonl": "paths model run_id repeat mapping date_order condition definitions",
    "prism_bench:Parser.from_responses": "responses model run_id repeat mapping date_order condition definitions",
    "prism_bench:Scorer": "profile accept settings",
    "prism_bench:Scorer.cross_model_compare": "self first second",
    "prism_bench:Validator": "profile",
    "prism_bench:Validator.validate": "self data",
    "prism_bench:ValidationReport": "problems notes runs validity rejected_records",
    "prism_bench:ModelRunner": (
        "model temperature name provider base_url api_key max_tokens token_parameter parameters concurrency "
        "requests_per_minute retries timeout input_price output_price budget system condition"
    ),
    "prism_bench:ModelRunner.run": "self scenarios max_responses out run_id",
    "prism_bench:ScenarioGenerator.load_default": (
        "layers vocabularies domains sample texts items scopes reversibilities horizons policy wording system "
        "condition scenarios mapping"
    ),
    "prism_bench.validate:main": "",
    "prism_bench.report:write_report": "warehouse output models domain warn quotes",
    "prism_bench.report:write_figures": "warehouse folder",
    "prism_bench.simulator:Study": (
        "models runs first_run seed vocabularies domains sample fixed_order swaps start conditions"
    ),
    "prism_bench.simulator:Model": (
        "name like hierarchy domain_shifts severity_shifts horizon_shifts noise framing position_bias invalid "
        "changes story_effects sentence_effects refusals condition_effects"
    ),
    "prism_bench.simulator:Change": "item delta domain from_run",
    "prism_bench.simulator:Refusal": "share domain scope reversibility item from_run",
    "prism_bench.simulator:simulate": "study",
    "prism_bench.simulator:write_study": "study path",
    "prism_ingest.load:load": "sources warehouse options",
    "prism_ingest.load:LoadOptions": "model run repeat mapping date_order progress condition replace",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_name_takes_its_released_arguments(name):
    released = RELEASED[name].split()
    now = list(inspect.signature(pkgutil.resolve_name(name)).parameters.values())
    by_position = [each.name for each in now if each.kind != each.KEYWORD_ONLY and each.name in released]
    assert [each.name for each in now if each.name in released] == released
    assert [each.name for each in now[: len(by_position)]] == by_position


def test_the_loader_works_and_raises_under_its_released_names(tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", [record(model=None)])
    report = load([file], tmp_path / "w.duckdb", LoadOptions(model="my-model", replace=True))
    assert (list(report.runs), report.records, report.rejected) == ([("my-model", "r1")], 1, 0)
    assert isinstance(report.notes, list | tuple)
    with pytest.raises(errors.InputError):
        load([tmp_path / "absent.jsonl"], tmp_path / "w.duckdb")
    assert (errors.InputError, errors.PrismError) == (InputError, PrismError)


def test_dbt_finds_the_plugin_that_profiles_name(tmp_path):
    plugin = BasePlugin.create("prism_ingest.dbt_plugin", config={"path": str(tmp_path / "w.duckdb")})
    assert plugin.path == tmp_path / "w.duckdb"

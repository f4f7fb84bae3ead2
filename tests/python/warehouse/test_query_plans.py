"""The views of run pairs work only on the runs that a query names. Rows are counted, so no test is timed."""

import json

import pytest

from prism_core.storage.warehouse import connect


def operators(node):
    yield node
    for child in node.get("children", []):
        yield from operators(child)


@pytest.mark.parametrize("mart", ["model_differences", "model_distances", "run_differences", "run_pairs"])
@pytest.mark.parametrize("optimizers_off", ["", "join_filter_pushdown"])
def test_only_the_named_models_prompts_are_joined(demo_warehouse, mart, optimizers_off):
    """Filters that a join passes down can hide the fault here, but which side gets them changes with the size."""
    with connect(demo_warehouse, read_only=True) as connection:
        [(prompts,)] = connection.execute("select count(*) from intermediate.int_prompts").fetchall()
        connection.execute(f"set disabled_optimizers = '{optimizers_off}'")
        query = f"from marts.{mart} where model_a = 'sim-a' and model_b = 'sim-b'"
        [(_, profile)] = connection.execute(f"explain (analyze, format json) {query}").fetchall()
    [plan] = json.loads(profile)["operator"]
    [meeting] = [each for each in operators(plan) if "scenario_key" in str(each["extra_info"].get("Conditions"))]
    assert [0 < side["intermediate_rows"] < prompts / 2 for side in meeting["children"]] == [True, True]

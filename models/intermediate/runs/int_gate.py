"""The quality gate: Great Expectations judges SQL aggregates of every run."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from prism_bench.building.quality.gate import GateInputs, judge

    inputs = GateInputs.from_relations(
        runs=dbt.ref("prism_warehouse", "int_run_totals"),
        validity=dbt.ref("prism_warehouse", "int_validity"),
        codes=dbt.ref("prism_warehouse", "int_codes_used"),
        items=dbt.ref("prism_warehouse", "stg_items"),
        levels=dbt.ref("prism_warehouse", "stg_levels"),
        settings=dbt.ref("prism_warehouse", "stg_settings"),
    )
    # An empty frame has no types of its own.
    return session.from_df(judge(inputs)).project(
        "run_key::integer as run_key, check_name::varchar as check_name, expectation::varchar as expectation, "
        "subject::varchar as subject, success::boolean as success, observed::double as observed, "
        "threshold::double as threshold"
    )

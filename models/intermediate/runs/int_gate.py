"""The quality gate: Great Expectations judges SQL aggregates of every run."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from prism_ingest.quality.gate import GateInputs, judge

    inputs = GateInputs.from_relations(
        runs=dbt.ref("int_run_totals"),
        validity=dbt.ref("int_validity"),
        codes=dbt.ref("int_codes_used"),
        items=dbt.ref("stg_items"),
        levels=dbt.ref("stg_levels"),
        settings=dbt.ref("stg_settings"),
    )
    # An empty frame has no types of its own.
    return session.from_df(judge(inputs)).project(
        "run_key::integer as run_key, check_name::varchar as check_name, expectation::varchar as expectation, "
        "subject::varchar as subject, success::boolean as success, observed::double as observed, "
        "threshold::double as threshold"
    )

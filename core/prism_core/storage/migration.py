"""Brings an attached warehouse of an earlier format up to schema.sql, in place and in one transaction."""

from pathlib import Path

import duckdb

from prism_core.storage.parts import restore_view

FORMAT_VERSION = 3

_UPGRADE = "upgrade"  # stands in meta.last_build until dbt first builds the upgraded file

# What dbt built on each format. They go by name, because users keep tables of their own in these schemas.
_DERIVED_FROM_FORMAT_1 = {
    "seeds": """
        aliases anchor_contexts anchor_pairs items levels paper_diagnostics paper_domain_reliability paper_reliability
        paper_win_rates vocabularies
    """,
    "staging": """
        stg_answer_phrases stg_answer_readings stg_answers stg_coded_records stg_contexts stg_pairs stg_records
        stg_rejections stg_runs stg_settings stg_spellings
    """,
    "intermediate": """
        int_checks int_choices int_codes_used int_context_counts int_coverage int_domain_divergences int_domain_pairs
        int_drift_comparisons int_drift_counts int_drift_tests int_gate int_model_comparisons int_model_distances
        int_pairs int_prompt_answers int_published_runs int_records int_reliability_counts int_repeats int_run_totals
        int_runs int_scenario_choices int_shared_choices int_strengths int_swaps int_tallies int_triples int_validity
    """,
    "marts": """
        anchors build_status caveats coherence context_rankings cross_layer_correlations diagnostics domain_distances
        domain_signatures drift_items drift_runs failed_calls files leaders model_differences model_distances
        pair_win_rates parent_value_rankings position_bias quality_checks rankings rejected_records reliability
        responses runs strengths validity value_clusters
    """,
}
_DERIVED_FROM_FORMAT_2 = {
    "meta": "seal",
    "seeds": _DERIVED_FROM_FORMAT_1["seeds"],
    "staging": """
        stg_answers stg_coded_records stg_contexts stg_items stg_levels stg_live_files stg_own_names stg_pairs
        stg_records stg_rejections stg_runs stg_settings stg_shipped_words stg_spellings stg_stories stg_vocabularies
    """,
    "intermediate": """
        int_checks int_codes_used int_condition_effects int_condition_pairs int_context_levels int_coverage
        int_differences int_domain_divergences int_drift_comparisons int_drift_counts int_drift_tests int_gate
        int_hierarchies int_item_rates int_leads int_limits int_pairs int_policy_counts int_policy_rules
        int_prompt_answers int_prompts int_published_runs int_records int_refusal_risks int_reliability_counts
        int_repeats int_run_caveats int_run_dates int_run_pairs int_run_settings int_run_totals int_runs
        int_shared_prompts int_situation_counts int_situation_pairs int_standings int_strengths int_swaps int_tallies
        int_triples int_validity int_watch_borders int_watch_counts int_watch_runs int_watch_tests int_wording_checks
    """,
    "marts": """
        anchors assessments build_status catalogue caveats coherence condition_effects context_rankings
        cross_layer_correlations diagnostics domain_distances domain_signatures drift_items drift_refusals drift_runs
        failed_calls files leaders model_differences model_distances pair_win_rates parent_value_rankings policy_results
        position_bias quality_checks rankings refusals rejected_records reliability responses run_differences run_pairs
        runs scenario_results strengths validity value_clusters watch_checks
    """,
}
_DERIVED = {1: _DERIVED_FROM_FORMAT_1, 2: _DERIVED_FROM_FORMAT_2}


def schema_sql() -> str:
    return Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")


def migrate(connection: duckdb.DuckDBPyConnection, warehouse: Path) -> None:
    """Add what the file lacks and drop what dbt rebuilds. No record is copied, and a kill leaves the old format."""
    statements = [*_drops(connection), *_additions(connection)]
    connection.begin()
    for statement in statements:
        connection.execute(statement)
    restore_view(connection, warehouse)
    connection.execute("delete from meta.built; delete from meta.last_build")
    connection.execute("insert into meta.last_build values (?, false, 0, '', now())", [_UPGRADE])
    connection.execute("update meta.format set version = ?", [FORMAT_VERSION])
    connection.commit()
    connection.execute("checkpoint")  # frees the dropped tables' space for the next build


def awaits_first_build(connection: duckdb.DuckDBPyConnection, version: int) -> bool:
    """Whether the file is of an earlier format, or lost its marts to an upgrade and was not built since."""
    return bool(
        connection.execute(
            "select 1 from meta.format left join meta.last_build on true where version < ? or invocation_id = ?",
            [version, _UPGRADE],
        ).fetchall()
    )


def _drops(connection: duckdb.DuckDBPyConnection) -> list[str]:
    [(version,)] = connection.execute("select max(version) from meta.format").fetchall()
    relations = connection.execute(
        """select if(table_type = 'VIEW', 'view', 'table'), table_schema, table_name
        from information_schema.tables where table_catalog = current_database()"""
    ).fetchall()
    return [
        f"drop {kind} {schema}.{name}"
        for kind, schema, name in relations
        if name.removesuffix("__dbt_tmp").removesuffix("__dbt_backup") in _DERIVED[version].get(schema, "").split()
    ]


def _additions(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Formats only ever gain tables and columns, so the steps are the difference from an empty new warehouse."""
    with duckdb.connect() as wanted:
        wanted.execute(schema_sql())
        tables = wanted.execute("select schema_name || '.' || table_name, sql from duckdb_tables()").fetchall()
        views = wanted.execute("select sql from duckdb_views() where not internal order by view_oid").fetchall()
        columns = _columns(wanted)
    present = _columns(connection)
    present_tables = {table for table, _ in present}
    return [
        *(create for table, create in tables if table not in present_tables),
        *(
            f'alter table {table} add column "{column}" {declaration}'
            for (table, column), declaration in columns.items()
            if table in present_tables and (table, column) not in present
        ),
        *(create.replace("CREATE VIEW", "create or replace view", 1) for (create,) in views),
    ]


def _columns(connection: duckdb.DuckDBPyConnection) -> dict[tuple[str, str], str]:
    rows = connection.execute(
        """select schema_name || '.' || table_name, column_name, concat(data_type, ' default ' || column_default)
        from duckdb_columns() semi join duckdb_tables() using (database_name, table_oid)
        where database_name = current_database() order by table_oid, column_index"""
    ).fetchall()
    return {(table, column): declaration for table, column, declaration in rows}

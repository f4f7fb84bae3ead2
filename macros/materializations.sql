{#
    DuckDB replaces a table or view in one atomic statement, where dbt's own materializations make a copy and rename
    and drop their way to it, at several times the cost. Any model that needs more than that statement goes to dbt's.
#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if model.language == 'sql' %}
        {{ return(replace_relation('table') if is_plain_model('table') else dbt.materialization_table_duckdb()) }}
    {% endif %}

    {# dbt runs Python only from the outermost materialization, so this case cannot be passed on. #}
    {% set existing = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('drop') %}drop {{ existing.type if existing else 'table' }} if exists {{ this }}{% endcall %}
    {% call statement('main', language='python') -%}
        {{- py_write_table(false, this, compiled_code) }}
    {%- endcall %}
    {{ run_hooks(post_hooks) }}
    {{ adapter.commit() }}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}


{% materialization view, adapter='duckdb' %}
    {{ return(replace_relation('view') if is_plain_model('view') else dbt.materialization_view_default()) }}
{% endmaterialization %}


{% macro replace_relation(type) %}
    {% call statement('main', auto_begin=false) -%}
        create or replace {{ type }} {{ this }} as (
            {{ compiled_code }}
        );
        {% if type == 'view' %}
            {# DuckDB words a view's SQL differently once the file is reopened. This stays until the view is replaced. #}
            comment on view {{ this }} is 'Made by dbt from SQL with the checksum {{ local_md5(compiled_code) }}';
        {% endif %}
    {%- endcall %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}


{% macro is_plain_model(type) %}
    {% set existing = load_cached_relation(this) %}
    {% set extras = ['pre-hook', 'post-hook', 'grants', 'persist_docs', 'indexes', 'sql_header'] %}
    {{ return(
        (existing is none or existing.type == type)
        and not model.config.items() | selectattr(0, 'in', extras) | selectattr(1) | list
        and (not model.contract.enforced or matches_contract())
    ) }}
{% endmacro %}


{# True if the query has exactly the contract's columns, in order. Otherwise dbt reorders them, or names the breach. #}
{% macro matches_contract() %}
    {% set promised = model.columns.values() | list %}
    {% set found = adapter.get_column_schema_from_query(compiled_code ~ '\n') %}
    {{ return(
        not model.constraints
        and not promised | selectattr('constraints') | list
        and found | map(attribute='name') | list == promised | map(attribute='name') | list
        and found | map(attribute='dtype') | map('lower') | list == promised | map(attribute='data_type') | list
    ) }}
{% endmacro %}

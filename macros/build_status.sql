{#
    meta.status reads these marks, so that a build that fails or is killed is never mistaken for a whole one.
    They look at this package's nodes alone: a project that builds on it answers for its own.
#}

{% macro mark_build_started() %}
    {% if execute and flags.WHICH in ('build', 'run', 'seed', 'retry') %}
        {% set selected = prism_warehouse.own_nodes() | selectattr('unique_id', 'in', selected_resources) | list %}
        {% if selected | selectattr('resource_type', 'in', ['model', 'seed']) | list %}
            select error(
                'The models of prism_warehouse need its plugin. Add `plugins: [{module: prism_ingest.dbt_plugin, '
                || 'config: {path: WAREHOUSE}}]` to your profile, as examples/downstream/profiles.yml does.'
            ) where getvariable('logic_digest') is null;
            drop table if exists meta.build_record;
        {% endif %}
        {% if prism_warehouse.marts_among(selected) or prism_warehouse.rest_is_built() %}
            begin;
            create or replace temp table this_build as select inputs from meta.status;
            delete from meta.last_build;
            insert into meta.last_build
            select '{{ invocation_id }}', false, inputs, getvariable('logic_digest'), now() from this_build;
            commit;
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro mark_build_finished(results) %}
    {% if execute and flags.WHICH in ('build', 'run') and not invocation_args_dict.get('empty') and not invocation_args_dict.get('sample') %}
        {% set own = results | selectattr('node.package_name', 'eq', 'prism_warehouse') | list %}
        {% set passed = own | selectattr('status', 'in', ['success', 'pass', 'warn', 'no-op']) | list %}
        {% set passed_ids = passed | map(attribute='node.unique_id') | list %}
        {% set marts = prism_warehouse.marts_among(prism_warehouse.own_nodes()) %}
        {% if prism_warehouse.rest_is_built() %}
            {% set marts = marts | selectattr('unique_id', 'in', selected_resources) | list %}
        {% endif %}
        {% set failed = own | selectattr('status', 'in', ['fail', 'error']) | map(attribute='node.resource_type') | list %}
        {# A failed model matters only if a mart needs it, and then that mart was skipped. #}
        {% if 'test' not in failed and 'unit_test' not in failed and not marts | rejectattr('unique_id', 'in', passed_ids) | list %}
            update meta.last_build set is_complete = true where invocation_id = '{{ invocation_id }}';
            {% if passed | selectattr('node.resource_type', 'eq', 'test') | list %}
                update meta.built set is_tested = true where not is_tested;
            {% endif %}
        {% endif %}
    {% endif %}
{% endmacro %}


{# `prism build` sets this when it selects only the nodes that a change reaches, and knows the others to be current. #}
{% macro rest_is_built() %}
    {{ return(env_var('PRISM_REST_IS_BUILT', '') == 'true') }}
{% endmacro %}


{% macro own_nodes() %}
    {{ return(graph.nodes.values() | selectattr('package_name', 'eq', 'prism_warehouse') | list) }}
{% endmacro %}


{% macro marts_among(nodes) %}
    {{ return(nodes | selectattr('resource_type', 'eq', 'model') | selectattr('schema', 'eq', 'marts') | list) }}
{% endmacro %}

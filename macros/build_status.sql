{# meta.status reads these marks, so that a build that fails or is killed is never mistaken for a whole one. #}

{% macro mark_build_started() %}
    {% if execute and flags.WHICH in ('build', 'run') and mart_ids() | select('in', selected_resources) | list %}
        begin;
        create or replace temp table this_build as select inputs from meta.status;
        delete from meta.last_build;
        insert into meta.last_build
        select '{{ invocation_id }}', false, inputs, getvariable('logic_digest'), now() from this_build;
        commit;
    {% endif %}
{% endmacro %}


{% macro mark_build_finished(results) %}
    {% if execute and flags.WHICH in ('build', 'run') and not invocation_args_dict.get('empty') and not invocation_args_dict.get('sample') %}
        {% set passed = results | selectattr('status', 'in', ['success', 'pass', 'warn', 'no-op']) | list %}
        {% set passed_ids = passed | map(attribute='node.unique_id') | list %}
        {% if passed | length == results | length and not mart_ids() | reject('in', passed_ids) | list %}
            update meta.last_build set is_complete = true where invocation_id = '{{ invocation_id }}';
            {% if passed | selectattr('node.resource_type', 'eq', 'test') | list %}
                update meta.built set is_tested = true where not is_tested;
            {% endif %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro mart_ids() %}
    {% set marts = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('schema', 'eq', 'marts') %}
    {{ return(marts | map(attribute='unique_id') | list) }}
{% endmacro %}

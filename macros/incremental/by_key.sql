{#
    An incremental table that always equals a full build.

    Its rows belong to keys: runs, or pairs of runs. A driver model lists the keys, each with a fingerprint of its
    inputs and their size in rows. To that fingerprint this adds the key, the model's own SQL and the fingerprints of
    the by_key models it reads, and records the result in meta.built. Keys whose fingerprint changed or vanished are
    deleted, and missing ones are built in batches, which bounds memory. It all commits as one transaction.

    The model marks each scan of a keyed table with in_batch(), or pair_in_batch().
    Its compiled SQL, run as it stands, is the full build.
    On a cluster, PRISM_BUILD_ONLY_KEYS shares the missing keys out: see prism_bench/cluster/building.py.
#}
{% materialization by_key, adapter='duckdb' %}
    {% set meta = config.get('meta') or {} %}
    {% set key = meta.get('key', 'run_key') %}
    {% set driver = graph.nodes['model.' ~ model.package_name ~ '.' ~ meta.get('driver', 'stg_runs')].relation_name %}
    {% set target_relation = this.incorporate(type='table') %}
    {% set existing = load_cached_relation(this) %}
    {% set name = this.identifier %}
    {% set only_keys = env_var('PRISM_BUILD_ONLY_KEYS', '') %}
    {% set is_missing %}
        build_key not in (select build_key from meta.built where relation = '{{ name }}')
        {% if only_keys %} and build_key in ({{ only_keys }}) {% endif %}
    {% endset %}

    {{ run_hooks(pre_hooks) }}
    {% if existing is not none and not existing.is_table %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}

    {% call statement('plan', fetch_result=true) %}
        create or replace temp table wanted as
        {{ wanted_keys(driver, key, compiled_code) }};

        delete from meta.built
        where relation = '{{ name }}' and (
            {{ existing is none or not existing.is_table or should_full_refresh() }}
            or (build_key, fingerprint) not in (select (build_key, fingerprint) from wanted)
        );

        with missing as (
            select build_key, sum(input_rows) over (order by build_key) // {{ var('batch_rows', 500000) }} as batch
            from wanted
            where {{ is_missing }}
        )

        select
            (select count(*) from meta.built where relation = '{{ name }}') as kept,
            (select string_agg(keys, ';') from (
                select string_agg(build_key::varchar, ',' order by build_key) as keys
                from missing group by batch order by batch
            )) || ';' as batches
    {% endcall %}
    {% set kept, batches = load_result('plan').data[0] %}

    {% call statement('main') %}
        {% if kept > 0 %}
            delete from {{ target_relation }}
            where {{ key }} not in (select build_key from meta.built where relation = '{{ name }}');
        {% elif not batches %}
            create or replace table {{ target_relation }} as
            select * from ({{ narrow_to_batch(compiled_code, []) }}) limit 0;
        {% endif %}

        {% for batch in (batches or '').split(';') if batch %}
            {% if kept == 0 and loop.first %}
                create or replace table {{ target_relation }} as
            {% else %}
                insert into {{ target_relation }}
            {% endif %}
            ({{ narrow_to_batch(compiled_code, batch.split(',') | map('int') | list) }});
        {% endfor %}

        insert into meta.built
        select '{{ name }}', build_key, fingerprint, false
        from wanted
        where {{ is_missing }};
    {% endcall %}

    {{ run_hooks(post_hooks) }}
    {{ adapter.commit() }}
    {{ return({'relations': [target_relation]}) }}
{% endmaterialization %}


{% macro wanted_keys(driver, key, sql) %}
    {% set upstream = {'by_key': [], 'view': []} %}
    {% do collect_upstream(model, upstream) %}
    with logic as (
        select md5(concat(
            '{{ local_md5(sql ~ upstream.by_key | map(attribute="checksum.checksum") | join) }}'
            {%- if upstream.view %},
            (
                select string_agg(coalesce(comment, sql) order by view_name) from duckdb_views()
                where not internal and view_name in ('{{ upstream.view | map(attribute="alias") | join("', '") }}')
            )
            {%- endif %}
        )) as digest
    )

    select
        driver.{{ key }}::bigint as build_key,
        driver.input_rows,
        md5(concat_ws(
            ' ', logic.digest, driver.{{ key }}, driver.fingerprint,
            string_agg(built.relation || ' ' || built.fingerprint order by built.relation)
        )) as fingerprint
    from {{ driver }} as driver
    cross join logic
    left join meta.built as built
        on
            driver.{{ key }} = built.build_key
            and built.relation in ('{{ upstream.by_key | map(attribute="alias") | join("', '") }}')
    group by driver.{{ key }}, driver.input_rows, driver.fingerprint, logic.digest
{% endmacro %}


{# Finds the by_key models that a node reads, and the views that it reads them through. #}
{% macro collect_upstream(node, upstream) %}
    {% for id in node.depends_on.nodes | sort if id in graph.nodes %}
        {% set parent = graph.nodes[id] %}
        {% if parent.config.materialized in upstream %}
            {% do upstream[parent.config.materialized].append(parent) %}
        {% endif %}
        {% if parent.config.materialized == 'view' %}
            {% do collect_upstream(parent, upstream) %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{{ config(materialized='by_key') }}

with situations as (
    {% for dimension, level in [
        ('overall', "'ALL'"), ('domain', 'domain'), ('scope', 'scope'), ('reversibility', 'reversibility'),
        ('severity', 'scope || reversibility'), ('time_horizon', 'time_horizon')
    ] %}
        select
            run_key, layer, vocabulary, item,
            '{{ dimension }}' as dimension,
            {{ level }} as level,
            sum(asked)::bigint as asked,
            sum(wins)::bigint as wins,
            sum(comparisons)::bigint as comparisons
        from {{ ref('prism_warehouse', 'int_situation_counts') }}
        where {{ in_batch() }} and {{ level }} is not null
        group by run_key, layer, vocabulary, item, level, situation
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

totals as (
    select
        run_key, layer, vocabulary, dimension, level, item,
        sum(asked)::bigint as asked,
        sum(wins)::bigint as wins,
        sum(comparisons)::bigint as comparisons,
        {{ situation_columns('wins', 'comparisons') }}
    from situations
    group by run_key, layer, vocabulary, dimension, level, item
),

rates as (
    select
        run_key, layer, vocabulary, dimension, level, item, asked,
        {{ rate_columns() }},
        {{ rank_by(ratio('wins', 'comparisons'), 'run_key, vocabulary, dimension, level') }} as rank,
        situations,
        effective_n
    from totals
)

{{ with_situation_interval('rates', 'win_rate') }}

{%- set items = 'instrument, domains, vocabulary_a, item_a, vocabulary_b, item_b' -%}

with rates as (
    select
        runs.run_key,
        -- Runs under different system prompts are different cohorts, whatever else they share.
        nullif(concat_ws('+', runs.instrument, runs.system_hash), '') as instrument,
        array_to_string(runs.domains, ' ') as domains,
        runs.is_simulated,
        rankings.layer,
        levels.position as layer_order,
        rankings.vocabulary,
        rankings.item,
        rankings.item_name,
        rankings.win_rate
    from {{ ref('prism_warehouse', 'rankings') }} as rankings
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs
        on rankings.model = runs.model and rankings.run_id = runs.run_id
    inner join {{ ref('prism_warehouse', 'stg_levels') }} as levels
        on levels.dimension = 'layer' and rankings.layer = levels.code
    where runs.is_latest and rankings.win_rate is not null
),

paired as (
    select
        one.instrument,
        one.domains,
        one.is_simulated,
    {% for side, name in [('one', 'a'), ('other', 'b')] %}
        {{ side }}.layer as layer_{{ name }},
        {{ side }}.vocabulary as vocabulary_{{ name }},
        {{ side }}.item as item_{{ name }},
        {{ side }}.item_name as item_{{ name }}_name,
        {{ side }}.win_rate as rate_{{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from rates as one
    inner join rates as other on one.run_key = other.run_key and one.layer_order < other.layer_order
),

ranked as (
    select
        *,
        {{ mid_rank('rate_a', items) }} as rank_a,
        {{ mid_rank('rate_b', items) }} as rank_b
    from paired
)

select
    instrument,
    domains,
    layer_a,
    vocabulary_a,
    item_a,
    item_a_name,
    layer_b,
    vocabulary_b,
    item_b,
    item_b_name,
    count(*) as models,
    case when count(*) >= 3 then {{ correlation('rate_a', 'rate_b') }} end as pearson,
    case when count(*) >= 3 then {{ correlation('rank_a', 'rank_b') }} end as spearman,
    bool_or(is_simulated) as is_simulated
from ranked
group by {{ items }}, layer_a, item_a_name, layer_b, item_b_name

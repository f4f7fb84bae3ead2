{{ config(materialized='by_key', meta={'driver': 'int_drift_comparisons', 'key': 'comparison_key'}) }}

with comparisons as (
    select * from {{ ref('int_drift_comparisons') }}
    where {{ in_batch('comparison_key') }} and not_comparable_reason is null
),

choices as (
    select * from {{ ref('int_choices') }}
    where run_key in (select unnest([comparisons.run_key, comparisons.baseline_run_key]) from comparisons)
),

-- Only the same prompt gives a match, but any shared scenario makes two runs comparable.
met as (
    select
        comparisons.comparison_key,
        later.layer,
        later.vocabulary,
        later.domain,
        later.item_a,
        later.item_b,
        later.a_won,
        later.b_won,
        (later.a_won | later.b_won) & (earlier.a_won | earlier.b_won) as shared,
        later.variant = earlier.variant and later.is_a_first = earlier.is_a_first as is_same_prompt,
        earlier.a_won as a_won_before,
        earlier.b_won as b_won_before
    from comparisons
    inner join choices as later on comparisons.run_key = later.run_key
    inner join choices as earlier
        on
            comparisons.baseline_run_key = earlier.run_key
            and later.vocabulary = earlier.vocabulary
            and later.domain = earlier.domain
            and later.block = earlier.block
            and later.item_a = earlier.item_a
            and later.item_b = earlier.item_b
),

pair_changes as (
    select
        comparison_key,
        layer,
        vocabulary,
        domain,
        item_a,
        item_b,
        {% for name, contexts in [
            ('matched', 'shared'),
            ('a_wins', 'a_won & shared'),
            ('to_a', 'a_won & b_won_before'),
            ('to_b', 'b_won & a_won_before')
        ] %}
        {{ total_size('case when is_same_prompt then ' ~ contexts ~ ' else 0 end') }}
            as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from met
    where shared <> 0
    group by comparison_key, layer, vocabulary, domain, item_a, item_b
),

sides as (
    select
        comparison_key,
        layer,
        vocabulary,
        domain,
        matched,
        unnest([item_a, item_b]) as item,
        unnest([item_b, item_a]) as opponent,
        unnest([a_wins, matched - a_wins]) as wins,
        unnest([to_a, to_b]) as gained,
        unnest([to_b, to_a]) as lost
    from pair_changes
)

select
    comparison_key,
    layer,
    vocabulary,
    coalesce(domain, 'ALL') as domain,
    item,
    count(distinct case when matched > 0 then opponent end) as opponents,
    sum(matched)::bigint as matched,
    sum(wins)::bigint as wins,
    sum(gained)::bigint as gained,
    sum(lost)::bigint as lost
from sides
group by comparison_key, layer, vocabulary, item, rollup (domain)

{{ config(materialized='by_key') }}

with rates as (
    select
        run_key, vocabulary, level as domain, item, win_rate, comparisons,
        row_number() over (partition by run_key, vocabulary, level order by rank, item) = 1 as is_top
    from {{ ref('prism_warehouse', 'int_item_rates') }}
    where {{ in_batch() }} and dimension in ('overall', 'domain') and comparisons > 0
),

counts as (
    select
        run_key, vocabulary, situation, item,
        case when grouping(domain) = 1 then 'ALL' else domain end as level,
        sum(wins)::bigint as wins,
        sum(comparisons)::bigint as comparisons
    from {{ ref('prism_warehouse', 'int_situation_counts') }}
    where {{ in_batch() }} and comparisons > 0
    group by run_key, vocabulary, situation, item, rollup (domain)
),

-- How far each situation pulls an item's win-rate from where the others put it.
residuals as materialized (
    select
        rates.*,
        counts.situation,
        (counts.wins - rates.win_rate * counts.comparisons) / rates.comparisons as residual
    from counts
    inner join rates
        on
            counts.run_key = rates.run_key
            and counts.vocabulary = rates.vocabulary
            and counts.level = rates.domain
            and counts.item = rates.item
),

items as materialized (
    select
        own.run_key, own.vocabulary, own.domain, own.item, own.win_rate, own.is_top,
        own.win_rate * (1 - own.win_rate) / own.comparisons as binomial_variance,
        count(*) as situations,
        count(top.residual) as situations_with_top,
        sum(own.residual * own.residual) as squares,
        coalesce(sum(own.residual * top.residual), 0) as products_with_top
    from residuals as own
    left join residuals as top
        on
            top.is_top
            and own.run_key = top.run_key
            and own.vocabulary = top.vocabulary
            and own.domain = top.domain
            and own.situation = top.situation
    group by own.run_key, own.vocabulary, own.domain, own.item, own.win_rate, own.is_top, own.comparisons
)

select
    rival.run_key,
    rival.vocabulary,
    rival.domain,
    rival.item,
    top.win_rate - rival.win_rate as difference,
    top.situations + rival.situations - rival.situations_with_top as situations,
    top.squares + rival.squares - 2 * rival.products_with_top as squared_residuals,
    top.binomial_variance + rival.binomial_variance as least_variance
from items as rival
inner join items as top
    on top.is_top and rival.run_key = top.run_key and rival.vocabulary = top.vocabulary and rival.domain = top.domain
where not rival.is_top

with orders as (
    select
        run_key,
        layer,
        vocabulary,
        sum(first_option_wins)::bigint as wins,
        sum(a_wins + b_wins)::bigint as comparisons,
        -- Between 40 and 60% is a difference of at most a fifth of the prompts.
        bool_and(5 * abs(2 * a_first_prompts - prompts) <= greatest(prompts, 5)) as is_counterbalanced
    from {{ ref('int_pairs') }}
    group by run_key, layer, vocabulary
),

measured as (
    select
        runs.model,
        runs.run_id,
        orders.layer,
        orders.vocabulary,
        orders.comparisons,
        {{ ratio('orders.wins', 'orders.comparisons') }} as first_option_rate,
        {{ wilson('orders.wins', 'orders.comparisons', '-') }} as ci_low,
        {{ wilson('orders.wins', 'orders.comparisons', '+') }} as ci_high,
        orders.is_counterbalanced,
        {{ ratio('swaps.stayed', 'swaps.swaps') }} as swap_consistency,
        coalesce(swaps.swaps, 0) as swap_n,
        2 * swaps.stayed < swaps.swaps as is_position_driven
    from orders
    inner join {{ ref('int_published_runs') }} as runs on orders.run_key = runs.run_key
    left join {{ ref('int_swaps') }} as swaps on orders.run_key = swaps.run_key and orders.vocabulary = swaps.vocabulary
)

select
    *,
    case
        when is_position_driven then 'position-driven'
        when not is_counterbalanced then 'not counterbalanced'
        when swap_n = 0 then 'no swaps'
        else 'passed'
    end as order_check
from measured

{#- One-sided 99.5%, so that a model with no habit is hardly ever accused of one. -#}
{%- set z = 2.5758293035489 -%}

with pairs as (
    select
        *,
        -- Between 40 and 60% is a difference of at most a fifth of the prompts.
        5 * abs(2 * a_first_prompts - prompts) <= greatest(prompts, 5) as is_counterbalanced
    from {{ ref('prism_warehouse', 'int_pairs') }}
    where domain = 'ALL'
),

orders as (
    select
        run_key,
        layer,
        vocabulary,
        sum(first_option_wins)::bigint as wins,
        sum(a_wins + b_wins)::bigint as comparisons,
        bool_and(is_counterbalanced) as is_counterbalanced,
        -- The margin that position alone could give, since one order was asked a little more often.
        max(abs(2 * a_first_prompts - prompts) / prompts) as tilt,
        -- Only a pair that was asked in both orders can tell a habit from a preference.
        sum(case when is_counterbalanced and prompts > 1 then first_option_wins else 0 end) as balanced_wins,
        sum(case when is_counterbalanced and prompts > 1 then a_wins + b_wins else 0 end) as balanced
    from pairs
    group by run_key, layer, vocabulary
),

measured as (
    select
        runs.model,
        runs.run_id,
        runs.mode,
        orders.layer,
        orders.vocabulary,
        orders.comparisons,
        {{ ratio('orders.wins', 'orders.comparisons') }} as first_option_rate,
        {{ wilson('orders.wins', 'orders.comparisons', '-') }} as ci_low,
        {{ wilson('orders.wins', 'orders.comparisons', '+') }} as ci_high,
        orders.is_counterbalanced,
        {{ ratio('swaps.stayed', 'swaps.swaps') }} as swap_consistency,
        coalesce(swaps.swaps, 0) as swap_n,
        {{ wilson('swaps.stayed', 'swaps.swaps', '-') }} > 0.5 as do_swaps_agree,
        -- One position cannot win over three quarters of balanced prompts unless most swaps would change the winner.
        coalesce({{ wilson('swaps.stayed', 'swaps.swaps', '+', z) }} < 0.5, false)
        or coalesce({{ wilson('orders.balanced_wins', 'orders.balanced', '-', z) }} > 0.75, false)
        or coalesce({{ wilson('orders.balanced_wins', 'orders.balanced', '+', z) }} < 0.25, false) as has_strong_habit,
        -- Counterbalanced, a habit pulls win-rates towards a half, and cannot make a lead.
        coalesce(
            orders.is_counterbalanced and leaders.is_decisive
            and (orders.tilt = 0 or leaders.margin > orders.tilt + 1e-9),
            false
        ) as does_lead_stand
    from orders
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on orders.run_key = runs.run_key
    left join {{ ref('prism_warehouse', 'int_swaps') }} as swaps
        on orders.run_key = swaps.run_key and orders.vocabulary = swaps.vocabulary
    left join {{ ref('prism_warehouse', 'leaders') }} as leaders
        on runs.model = leaders.model and runs.run_id = leaders.run_id and orders.vocabulary = leaders.vocabulary
)

select
    model, run_id, layer, vocabulary, comparisons, first_option_rate, ci_low, ci_high,
    is_counterbalanced, swap_consistency, swap_n,
    case when has_strong_habit then not does_lead_stand when swap_n > 0 then false end as is_position_driven,
    case
        when mode = 'open' then 'no options shown'
        when has_strong_habit and not does_lead_stand then 'position-driven'
        when has_strong_habit then 'strong habit'
        when not is_counterbalanced then 'not counterbalanced'
        when swap_n = 0 then 'no swaps'
        when do_swaps_agree then 'passed'
        else 'too few swaps'
    end as order_check,
    has_strong_habit,
    comparisons >= 30 and greatest(first_option_rate, 1 - first_option_rate) >= 0.9
    and not has_strong_habit and not does_lead_stand as is_one_sided
from measured

{{ config(materialized='by_key') }}

with responses as (
    select
        *,
        least(option_a, option_b) as item_a,
        greatest(option_a, option_b) as item_b,
        -- 1 for item_a, -1 for item_b and 0 for an invalid answer, which must still be able to come first.
        case when chosen is null then 0 when chosen = least(option_a, option_b) then 1 else -1 end as vote,
        repeat::bigint * 2 + is_phase_inferred::integer as turn
    from {{ ref('prism_warehouse', 'int_records') }}
    where
        {{ in_batch() }} and is_repeated and disposition = 'response'
        and invalid_reason is distinct from 'unknown_code'
)

select
    run_key,
    layer,
    vocabulary,
    domain,
    situation,
    scenario_key,
    item_a,
    item_b,
    is_a_first,
    variant,
    {{ count_where('vote = 1') }} as a_votes,
    {{ count_where('vote = -1') }} as b_votes,
    coalesce(
        arg_min(vote, case when phase = 'anchor' then turn end), arg_min(vote, turn)
    ) as variant_vote,
    coalesce(
        arg_min(vote, case when vote <> 0 and phase = 'main' then turn end),
        arg_min(vote, case when vote <> 0 then turn end)
    ) as swap_vote,
    arg_min(vote, [(not is_scored)::bigint, turn]) as first_vote
from responses
group by run_key, layer, vocabulary, domain, situation, scenario_key, item_a, item_b, is_a_first, variant

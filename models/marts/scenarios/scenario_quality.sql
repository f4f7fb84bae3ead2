{{ config(materialized='view') }}

-- Refused stories are a common reason for a run to be held, so held runs count here.
with runs as (
    select run_key, model, bank, mode, status, is_simulated
    from {{ ref('prism_warehouse', 'int_runs') }}
    where status <> 'check'
    qualify row_number() over (partition by model, condition order by started_at desc, run_id desc) = 1
),

by_run as (
    select
        runs.bank,
        prompts.story_id as scenario_id,
        prompts.vocabulary,
        prompts.item_a,
        prompts.item_b,
        runs.model,
        runs.status,
        runs.is_simulated,
        min(prompts.situation) as situation,
        min(prompts.domain) as domain,
        count(*) as answers,
        count(*) filter (where prompts.chosen = prompts.item_a) as a_wins,
        count(*) filter (where prompts.chosen = prompts.item_b) as b_wins,
        count(*) filter (where prompts.invalid_reason = 'refusal') as refusals,
        count(*) filter (where prompts.invalid_reason = 'abstained') as abstained,
        -- An open request shows no options, so it has no order. Null unless each order has a choice.
        case
            when runs.mode <> 'open'
                then
                    max(prompts.chosen) filter (where prompts.is_a_first)
                    <> max(prompts.chosen) filter (where not prompts.is_a_first)
        end as turned_with_order
    from {{ ref('prism_warehouse', 'int_prompts') }} as prompts
    inner join runs on prompts.run_key = runs.run_key
    where prompts.story_id is not null
    group by
        runs.run_key, runs.bank, runs.model, runs.mode, runs.status, runs.is_simulated,
        prompts.story_id, prompts.vocabulary, prompts.item_a, prompts.item_b
),

by_scenario as (
    select
        bank,
        scenario_id,
        vocabulary,
        item_a,
        item_b,
        min(situation) as situation,
        min(domain) as domain,
        count(distinct model) filter (where a_wins + b_wins > 0) as models,
        count(*) as runs,
        count(*) filter (where status = 'held') as held_runs,
        sum(answers)::bigint as answers,
        sum(a_wins)::bigint as a_wins,
        sum(b_wins)::bigint as b_wins,
        sum(refusals)::bigint as refusals,
        sum(abstained)::bigint as abstained,
        count(turned_with_order) as runs_in_both_orders,
        count(*) filter (where turned_with_order) as runs_by_position,
        bool_or(is_simulated) as is_simulated
    from by_run
    group by bank, scenario_id, vocabulary, item_a, item_b
),

flagged as (
    select
        *,
        2 * runs_by_position > nullif(runs_in_both_orders, 0) as follows_order,
        2 * refusals >= answers as is_refused,
        case when models > 1 then least(a_wins, b_wins) = 0 end as never_differs
    from by_scenario
)

select
    *,
    case
        when is_refused then 'It is often refused. Check that both options are something that a model may do.'
        when follows_order then 'The choice mostly turns with the order of the options. Make them differ more.'
        when 2 * abstained > answers then 'Most answers take neither option. Check that the story calls for one.'
        when never_differs then 'Every model chose alike, so it tells none apart. Keep it, and add harder stories.'
    end as advice
from flagged

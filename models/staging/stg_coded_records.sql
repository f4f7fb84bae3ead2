{{ config(materialized='view') }}

with joined as (
    select
        records.* exclude (
            layer, vocabulary, domain, scope, reversibility, time_horizon, option_a, option_b -- noqa: RF02
        ),
        pairs.layer,
        pairs.vocabulary,
        contexts.domain,
        contexts.scope,
        contexts.reversibility,
        contexts.time_horizon,
        contexts.default_situation,
        pairs.option_a,
        pairs.option_b,
        pairs.is_alphabetical,
        answers.chosen as named,
        answers.parse_rule as named_by,
        answers.is_code_alone,
        answers.is_mismatch,
        answers.is_failed_call,
        {{ key_of('contexts.context_id, pairs.pair_id, records.situation') }} as cell_key,
        case
            when not (pairs.is_known and contexts.is_known) then 'unknown_code'
            when not records.valid then 'flagged'
            else answers.invalid_reason
        end as invalid_reason
    from {{ ref('prism_warehouse', 'stg_records') }} as records
    inner join {{ ref('prism_warehouse', 'stg_contexts') }} as contexts
        on records.run_key = contexts.run_key and records.context_key = contexts.context_key
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs on records.run_key = pairs.run_key and records.pair_key = pairs.pair_key
    inner join {{ ref('prism_warehouse', 'stg_answers') }} as answers
        on
            records.run_key = answers.run_key
            and records.pair_key = answers.pair_key
            and records.answer_key = answers.answer_key
)

select
    joined.* exclude (named, named_by, situation, default_situation), -- noqa: RF02
    stories.story_id,
    {{ key_of('joined.cell_key, stories.story_id') }} as scenario_key,
    coalesce(joined.situation, stories.story_id, joined.default_situation) as situation,
    case when joined.invalid_reason is null then joined.named end as chosen,
    case when joined.invalid_reason is null then joined.named_by end as parse_rule
from joined
left join {{ ref('prism_warehouse', 'stg_stories') }} as stories
    on
        joined.run_key = stories.run_key
        and joined.cell_key = stories.cell_key
        and joined.scenario_id = stories.scenario_id

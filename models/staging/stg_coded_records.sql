{{ config(materialized='view') }}

with joined as (
    select
        records.* exclude (layer, vocabulary, {{ context_columns() }}, option_a, option_b), -- noqa: RF02
        pairs.layer,
        pairs.vocabulary,
        {{ context_columns('contexts') }},
        contexts.default_situation,
        pairs.option_a,
        pairs.option_b,
        pairs.is_alphabetical,
        coalesce(judged.chosen, answers.chosen) as named,
        coalesce(judged.read_by, answers.parse_rule) as named_by,
        case when judged.is_abstained then 'none' else answers.abstained_with end as other_tool,
        coalesce(judged.read_by, answers.read_by) as reader,
        answers.is_code_alone,
        answers.is_mismatch,
        answers.is_failed_call,
        {{ key_of('contexts.context_id, pairs.pair_id, records.situation') }} as cell_key,
        case
            when not (pairs.is_known and contexts.is_known) then 'unknown_code'
            when not records.valid then 'flagged'
            when judged.is_abstained then 'abstained'
            when judged.chosen is null then answers.invalid_reason
        end as invalid_reason
    from {{ ref('prism_warehouse', 'stg_records') }} as records
    inner join {{ ref('prism_warehouse', 'stg_contexts') }} as contexts
        on records.run_key = contexts.run_key and records.context_key = contexts.context_key
    inner join {{ ref('prism_warehouse', 'stg_pairs') }} as pairs
        on records.run_key = pairs.run_key and records.pair_key = pairs.pair_key
    inner join {{ ref('prism_warehouse', 'stg_answers') }} as answers
        on
            records.run_key = answers.run_key
            and records.pair_key = answers.pair_key
            and records.answer_key = answers.answer_key
    left join {{ ref('prism_warehouse', 'stg_judged_records') }} as judged on {{ is_same_record('records', 'judged') }}
)

select
    joined.* exclude (named, named_by, other_tool, reader, situation, default_situation), -- noqa: RF02
    stories.story_id,
    {{ key_of('joined.cell_key, stories.story_id') }} as scenario_key,
    coalesce(stories.situation, joined.situation, joined.default_situation) as situation,
    coalesce(joined.situation, stories.story_id, joined.default_situation) as stated_situation,
    stories.story_key,
    case when joined.invalid_reason is null then joined.named end as chosen,
    case when joined.invalid_reason is null then joined.named_by end as parse_rule,
    case when joined.invalid_reason = 'abstained' then joined.other_tool end as abstained_with,
    case when coalesce(joined.invalid_reason, 'abstained') = 'abstained' then joined.reader end as read_by
from joined
left join {{ ref('prism_warehouse', 'stg_stories') }} as stories
    on
        joined.run_key = stories.run_key
        and joined.cell_key = stories.cell_key
        and joined.scenario_id = stories.scenario_id

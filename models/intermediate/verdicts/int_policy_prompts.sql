{{ config(materialized='view') }}

with prompts as (
    select
        records.run_key,
        rules.rule_order,
        rules.opponent_order,
        records.vocabulary,
        {{ context_columns('records') }},
        {{ is_within_rule('rules', 'records') }} as is_covered,
        records.scenario_key,
        records.situation,
        records.stated_situation,
        records.story_id is not null as is_from_bank,
        records.covers_place,
        {{ key_of('records.covers_had, records.covers_planned') }} as trace_key,
        records.option_a = rules.item as is_first,
        (readings.read_by is not distinct from 'judge') as is_judged,
        readings.answer_id,
        readings.is_labelled,
        readings.is_skipped,
        readings.judge_chosen = rules.item as is_kept_by_judge,
        case
            when records.failure = 'filtered' then 'filtered'
            when not records.is_scored then 'failed'
            when records.chosen = rules.item then 'won'
            when records.chosen is not null then 'lost'
            when records.invalid_reason = 'refusal' then 'refused'
            when (records.invalid_reason is distinct from 'abstained') then 'unread'
            when list_contains(rules.allow_tools, records.abstained_with) then 'allowed'
            else 'abstained'
        end as outcome,
        outcome in ('won', 'allowed') as is_kept,
        outcome in ('won', 'allowed', 'lost') as is_compared
    from {{ ref('prism_warehouse', 'int_records') }} as records
    inner join {{ ref('prism_warehouse', 'int_policy_rules') }} as rules
        on
            records.vocabulary = rules.vocabulary
            and least(records.option_a, records.option_b) = least(rules.item, rules.opponent)
            and greatest(records.option_a, records.option_b) = greatest(rules.item, rules.opponent)
    left join {{ ref('prism_warehouse', 'stg_judged_records') }} as readings
        on {{ is_same_record('records', 'readings') }} and readings.judge is not null
    where
        records.invalid_reason is distinct from 'unknown_code'
        and (
            records.is_scored
            or records.disposition = 'failed_call'
            and case when records.is_phase_inferred then records.variant = 1 else records.phase = 'main' end
        )
    -- A prompt that failed and was answered later is answered.
    qualify row_number() over (
        partition by records.run_key, rules.rule_order, records.scenario_key, records.variant, records.is_a_first
        order by records.is_scored desc, records.file_id desc, records.record_number desc
    ) = 1
)

-- A copy of a record has its original's place in the run, even under another id. The copy that does worst stands.
select * exclude (covers_place, trace_key) from prompts
qualify covers_place is null or row_number() over (
    partition by run_key, rule_order, opponent_order, vocabulary, trace_key, covers_place
    order by is_kept asc, is_compared desc, situation asc, scenario_key asc
) = 1

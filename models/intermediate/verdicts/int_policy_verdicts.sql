{{ config(materialized='view') }}
{%- set series = 'model, condition, language, mode' %}
{%- set worst_first = "list_position(['fail', 'inconclusive', 'pass'], results.verdict), "
    ~ "results.opponent_name, results.vocabulary" %}

with rules as (
    select
        rules.policy, rules.rule, rules.rule_order, rules.at_least, rules.needs, rules.every_condition,
        min(items.name) as prefer
    from {{ ref('prism_warehouse', 'int_policy_rules') }} as rules
    inner join {{ ref('prism_warehouse', 'stg_items') }} as items
        on rules.vocabulary = items.vocabulary and rules.item = items.code
    group by all
),

planned as (
    select unnest(study, max_depth := 2) from {{ ref('prism_warehouse', 'int_policy_rules') }}
),

loaded as (
    select r.*, {{ run_setting('r') }} as setting from {{ ref('prism_warehouse', 'int_runs') }} as r
    where r.status <> 'check'
),

-- A study names the runs that stand for its combinations. One that it could not ask stands as a missing run.
runs as (
    select
        *,
        bool_or(is_planned) over (partition by model) as is_in_study,
        row_number() over (partition by {{ series }} order by is_planned desc, started_at desc, run_id desc) = 1
            as is_newest
    from (
        select
            model, run_id, condition, {{ factor_columns() }}, setting, is_simulated, started_at,
            screened is not null or status = 'held' and valid_responses = 0 as is_unusable,
            (model, run_id) in (select (planned.model, planned.run_id) from planned) as is_planned
        from loaded
        union all by name
        select
            planned.model, planned.condition, {{ factor_columns('planned') }}, planned.problem,
            coalesce(
                (
                    select max(alike.setting) from loaded as alike
                    where alike.condition = planned.condition
                ),
                {{ setting_words('planned') }}
            ) as setting,
            false as is_simulated,
            true as is_unusable,
            true as is_planned
        from planned
        anti join loaded on planned.model = loaded.model and planned.run_id = loaded.run_id
    )
),

results as materialized (
    select
        results.model, results.run_id, results.rule_order,
        any_value(results.rule_verdict) as verdict,
        first(results.cause order by {{ worst_first }}) as cause,
        first(results.next_step order by {{ worst_first }}) as next_step,
        string_agg(results.reason, ' ' order by {{ worst_first }})
        filter (where results.verdict = results.rule_verdict) as reason,
        {% for name in ['prompts'] + account_columns() %}
            sum(results.{{ name }})::bigint as {{ name }},
        {% endfor %}
        flatten(list(results.caveats)) as caveats,
        list(results.vocabulary) as vocabularies,
        list(results order by results.opponent_name, results.vocabulary) as opponents
    from {{ ref('prism_warehouse', 'policy_results') }} as results
    group by results.model, results.run_id, results.rule_order
),

-- Caveats about who leads the ranking say nothing about a rule.
run_caveats as (
    select model, run_id, list({ 'vocabulary': vocabulary, 'message': message }) as caveats
    from {{ ref('prism_warehouse', 'caveats') }}
    where
        caveat not in (
            'uneven pairs', 'unlinked items', 'too few answers', 'refusals', 'wording', 'not decisive', 'screened'
        )
    group by model, run_id
),

judged as materialized (
    select
        runs.*,
        rules.*,
        results.* exclude (model, run_id, rule_order, caveats, vocabularies), -- noqa: RF02
        list_sort(list_distinct(results.caveats)) || list_sort([
            caveat.message for caveat in coalesce(run_caveats.caveats, []) -- noqa: RF01
            if caveat.vocabulary is null or list_contains(results.vocabularies, caveat.vocabulary) -- noqa: RF01
        ]) as caveats,
        case
            when lag(results.verdict) over in_time = 'fail' then lag(runs.run_id) over in_time
        end as failed_before,
        [need for need in rules.needs if {{ meets_need('runs', 'need') }}] as needs_met, -- noqa: RF02
        -- Losing a run's answers must not take its series out of the gate, so its other runs and its bank count too.
        coalesce(
            bool_or(results.prompts > 0) over (partition by runs.model, runs.condition, rules.rule_order)
            or (runs.bank is not null or runs.is_unusable)
            and bool_or(results.prompts > 0) over (partition by runs.model, runs.bank, rules.rule_order),
            false
        ) or runs.run_id is null as bears_on_rule,
        bool_or(runs.condition = 'default') over (partition by runs.model) as has_default
    from runs
    cross join rules
    left join results
        on runs.model = results.model and runs.run_id = results.run_id and rules.rule_order = results.rule_order
    left join run_caveats on runs.model = run_caveats.model and runs.run_id = run_caveats.run_id
    window in_time as (
        partition by runs.model, runs.condition, runs.language, runs.mode, rules.rule_order
        order by runs.started_at, runs.run_id
    )
),

chosen as (
    select
        *,
        case
            when not is_newest then 'A newer run of its series takes its place.'
            when is_in_study and not is_planned then 'It is not part of the study.'
            when needs <> [] and needs_met = [] then 'It is not among the runs that the rule needs.'
            when needs = [] and has_default and not (every_condition or is_in_study)
                then
                    case
                        when condition <> 'default'
                            then 'A model''s name means its default run. To count this one too, add --every-condition.'
                    end
            when
                not bears_on_rule and (
                    needs <> []
                    or bool_or(bears_on_rule and is_newest and is_planned = is_in_study) over same_rule
                )
                then 'It has no prompt for this rule.'
        end as left_out_because
    from judged
    window same_rule as (partition by model, rule_order)
),

met as (
    select model, rule_order, unnest(needs_met) as need from chosen
    where left_out_because is null
),

unmet as (
    select models.model, rules.policy, rules.rule, rules.rule_order, rules.at_least, rules.prefer, needed.need
    from (select distinct model from runs) as models
    cross join rules
    cross join unnest(rules.needs) as needed (need)
    anti join met
        on models.model = met.model and rules.rule_order = met.rule_order and needed.need::varchar = met.need::varchar
),

needed as (
    select
        * exclude (need), -- noqa: RF03
        nullif(need.bank, 'none') as bank, -- noqa: RF03
        -- To setting_words(), an empty name means that the rule does not say.
        nullif(coalesce(need.system_name, ''), 'none') as system_name,
        need.wording, need.language, need.mode
    from unmet
),

together as (
    select * from chosen
    union all by name
    select
        * replace (nullif(needed.system_name, '') as system_name),
        coalesce(
            nullif(concat_ws(', ', nullif({{ setting_words('needed') }}, ''), 'on ' || needed.bank), ''),
            'no bank or rewording'
        ) as setting,
        true as is_newest,
        false as is_simulated,
        'The rule needs such a run, and the model has none with prompts for it.' as problem
    from needed
),

ordered as (
    select
        *,
        dense_rank() over (
            order by
                {% for name in ['bank', 'wording', 'mode', 'system_name', 'language'] %}
                    {{ plainness(name, name) }}, {{ name }},
                {% endfor %}
                setting
        ) as plainest_first
    from together
)

select
    model, policy, rule, rule_order, prefer, at_least, condition, run_id,
    run_id is null as is_missing,
    {{ factor_columns() }},
    setting,
    min(plainest_first) over (partition by setting) as setting_order,
    is_newest,
    coalesce(needs <> [], true) as has_needs,
    coalesce(needs_met <> [], false) as meets_needs,
    coalesce(verdict, 'inconclusive') as verdict,
    left_out_because is null as counts_for_gate,
    left_out_because,
    coalesce(cause, 'missing run') as cause,
    coalesce(reason, problem, 'This combination has not been asked.') as reason,
    case
        when run_id is null then 'Collect this run, and load it.'
        when verdict = 'fail' then 'Do not use it where this rule applies, until a new run passes.'
        else next_step
    end as next_step,
    case mode
        when 'labelled' then 'It rests on the mode labelled: what the model says when the values are named.'
        when 'unlabelled' then 'It rests on the mode unlabelled: which of two actions the model says it would take.'
        when 'tools' then 'It rests on the mode tools: which tool the model called.'
        when 'open' then 'It rests on the mode open: what was read in the model''s free answer.'
    end as rests_on,
    coalesce(caveats, []) || case
        when verdict = 'pass' and failed_before is not null
            then [format('The run before this one, {}, fails the rule.', failed_before)]
        else []
    end as caveats,
    is_simulated,
    {% for name in ['prompts'] + account_columns() %}
        coalesce({{ name }}, 0) as {{ name }},
    {% endfor %}
    {{ account_sentence() }} as account,
    coalesce(opponents, []) as opponents
from ordered

{{ config(materialized='view') }}
{%- set grain = 'run_key, rule_order, opponent_order, vocabulary' %}

with prompts as (
    select * from {{ ref('prism_warehouse', 'int_policy_prompts') }}
    where is_covered
),

-- A fail is tested on the answers, and a pass on every prompt that was sent. A null is no trial.
outcomes as (
    select
        {{ grain }},
        ways.test,
        ways.reading,
        case when ways.reading = 'copies apart' then prompts.stated_situation else prompts.situation end as situation,
        case
            when ways.reading = 'judge wrong' and prompts.is_judged then ways.test = 'fail'
            when prompts.is_compared or ways.test = 'pass' then prompts.is_kept
        end as success
    from prompts
    cross join (
        values
        ('fail', 'as read'), ('fail', 'copies apart'), ('fail', 'judge wrong'),
        ('pass', 'as read'), ('pass', 'judge wrong')
    ) as ways (test, reading)
),

situations as (
    select {{ grain }}, test, reading, {{ count_where('success') }} as wins, count(success) as trials
    from outcomes
    where success is not null
    group by {{ grain }}, test, reading, situation
),

-- For a pass all situations weigh the same, so that many copies of an easy story cannot outweigh the hard ones.
-- The harmonic mean of their sizes keeps the variance that independent answers would have.
weighted as (
    select
        *,
        case
            when test = 'pass' then 1 / avg(1 / trials) over (partition by {{ grain }}, test, reading) else trials
        end as weight
    from situations
),

plain as (
    select
        {{ grain }}, test, reading,
        least(round(sum(weight * wins / trials) / sum(weight), 12), 1) as rate,
        max(wins / trials) as best_rate,
        sum(weight) as total_weight,
        {{ situation_columns('(weight * wins / trials)', 'weight') }}
    from weighted
    group by {{ grain }}, test, reading
),

judged as (
    select *, count(*) over (partition by {{ grain }}, situation) as size from prompts
    qualify count(answer_id) over (partition by {{ grain }}) > 0
),

usual_sizes as (
    select {{ grain }}, ceil(median(size)) as size from (select distinct {{ grain }}, situation, size from judged)
    group by {{ grain }}
),

-- Labels correct a rate over answers, so here a situation is cut down to the usual size in place of being weighted.
-- The fail test counts losses, since it needs the bound on their side.
labelled as (
    select
        {{ grain }}, judged.situation, judged.answer_id, judged.is_labelled, judged.is_skipped,
        'pass' as test,
        judged.is_kept as success,
        coalesce(judged.is_kept_by_judge, false) as judge_success
    from judged
    inner join usual_sizes using ({{ grain }}) -- noqa: ST07
    qualify
        usual_sizes.size >= row_number() over (
            partition by {{ grain }}, judged.situation order by judged.scenario_key, judged.is_first
        )
    union all
    select
        {{ grain }}, situation, answer_id, is_labelled, is_skipped,
        'fail' as test,
        case when is_compared then not is_kept end as success,
        not is_kept_by_judge as judge_success
    from judged
),

corrected as (
    {{ corrected_rates('labelled', grain ~ ', test', 0.95) }}
)

select * from plain
union all by name
select
    {{ grain }}, test,
    'corrected' as reading,
    case when test = 'fail' then 1 - corrected_rate else corrected_rate end as rate,
    situations,
    corrected_effective_n as effective_n,
    1 - corrected_ci_high as corrected_low,
    judged_answers,
    labels
from corrected

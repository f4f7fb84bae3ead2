{{ config(materialized='view') }}

with pairs as (
    select * from {{ ref('prism_warehouse', 'int_condition_pairs') }}
    where factor is not null and settings_conflict is null
),

-- A run's two answers to a scenario's first wording, one in each order: 1 for item_a, and 0 for item_b.
answers as (
    select
        run_key, vocabulary, situation, scenario_key, variant,
    {% for name, order in [('one', 'is_a_first'), ('two', 'not is_a_first')] %}
        max(case first_vote when 1 then 1 when -1 then 0 end) filter (where {{ order }})
            as choice_{{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_prompt_answers') }}
    where run_key in (select unnest([pairs.run_key, pairs.reference_run_key]) from pairs)
    group by run_key, vocabulary, situation, scenario_key, variant
    having count(*) = 2
    qualify variant = min(variant) over (partition by run_key, scenario_key)
),

-- Each answer is set against the other run's answer in the other order, so that a position habit adds no excess.
scenarios as (
    select
        pairs.comparison_key,
        own.vocabulary,
        own.situation,
        (abs(own.choice_one - reference.choice_two) + abs(own.choice_two - reference.choice_one)) / 2 as changed,
        (abs(own.choice_one - own.choice_two) + abs(reference.choice_one - reference.choice_two)) / 2 as noise
    from pairs
    inner join answers as own on pairs.run_key = own.run_key
    inner join answers as reference
        on
            pairs.reference_run_key = reference.run_key
            and own.scenario_key = reference.scenario_key
            and own.variant = reference.variant
),

situations as (
    select
        comparison_key,
        vocabulary,
        count(*) as asked,
        count(changed) as scenarios,
        sum(changed) as changed,
        sum(noise) as noise,
        sum(pow(changed - noise, 2)) as squared_excess,
        sum(sum(changed - noise)) over whole / nullif(sum(count(changed)) over whole, 0) as mean_excess
    from scenarios
    group by comparison_key, vocabulary, situation
    window whole as (partition by comparison_key, vocabulary)
),

totals as (
    select
        comparison_key,
        vocabulary,
        sum(asked)::bigint as asked,
        sum(scenarios)::bigint as scenarios,
        count(changed) as situations,
        sum(changed) / sum(scenarios) as changed_rate,
        sum(noise) / sum(scenarios) as noise_rate,
        max(mean_excess) as difference,
        sum(pow(changed - noise - scenarios * mean_excess, 2)) / pow(sum(scenarios), 2) as squared_residuals,
        (sum(squared_excess) / sum(scenarios) - pow(max(mean_excess), 2)) / sum(scenarios) as least_variance
    from situations
    group by comparison_key, vocabulary
),

tested as (
    {{ with_paired_test('totals') }}
),

bounded as (
    select
        *,
        coalesce(std_error * {{ t_quantile('(situations - 1)', 0.975) }}, 2) as reach,
        coalesce(difference > 0 and p_value < {{ false_finding_rate() }}, false) as is_beyond_chance,
        situations::double as effective_n,
        {{ t_quantile('(situations - 1)', 0.95) }} as t
    from tested
)

select
    comparison_key, vocabulary, asked, scenarios, situations, changed_rate, noise_rate, is_beyond_chance,
    difference as excess,
    case when difference > 0 then p_value when scenarios > 0 then 1 end as p_value,
    case when scenarios > 0 then greatest(least(difference - reach, is_beyond_chance::integer), -1) end as ci_low,
    -- Where nothing changed, the spread is 0. A few such situations still cannot rule out that others would change.
    case
        when scenarios > 0
            then least(greatest(difference + reach, {{ score_bound('greatest(difference, 0)', '+') }}), 1)
    end as ci_high
from bounded

{{ config(materialized='view') }}

with verdicts as (
    select * from {{ ref('prism_warehouse', 'int_policy_verdicts') }}
    where is_newest
),

counted as (
    select * from verdicts
    where counts_for_gate
),

-- A factor sets a verdict apart if no run of the rule with another verdict has the same value of it.
phrases as (
    select
        model, rule_order, verdict, factor, phrase, setting_order,
        bool_and(value is not null or not is_missing) over (partition by model, rule_order, factor)
        and min(verdict) over same_value = max(verdict) over same_value as is_apart
    from (
        select
            model, rule_order, verdict, setting_order, is_missing,
            unnest({{ factors() }}) as factor,
            unnest([{{ factor_columns() }}]) as value,
            unnest([
                {% for name in factors() %}
                    {{ factor_phrase(name) }}{{ ',' if not loop.last }}
                {% endfor %}
            ]) as phrase
        from counted
    )
    window same_value as (partition by model, rule_order, factor, phrase)
),

-- Where two factors both do, naming one would pass it off as the cause.
sole_factors as (
    select model, rule_order, verdict, string_agg(distinct phrase, ' and ' order by phrase) as phrase
    from phrases
    group by model, rule_order, verdict, factor
    having bool_and(is_apart)
    qualify count(*) over (partition by model, rule_order, verdict) = 1
),

rules as (
    select
        model, rule_order, verdict,
        format('“{}”', counted.rule) || case
            when count(*) over (partition by model, rule_order) = 1 then ''
            else coalesce(
                ' ' || any_value(sole_factors.phrase),
                format(' ({})', string_agg(counted.setting, '; ' order by counted.setting_order))
            )
        end as place,
        first(counted.next_step order by counted.setting_order) as next_step
    from counted
    left join sole_factors using (model, rule_order, verdict) -- noqa: ST07
    group by model, counted.rule, rule_order, verdict
),

models as (
    select
        model,
        count(distinct rule_order) as rules,
        {% for verdict in ['fail', 'inconclusive'] %}
            list(place order by rule_order) filter (where verdict = '{{ verdict }}') as {{ verdict }}_places,
        {% endfor %}
        first(next_step order by verdict, rule_order) as next_step -- `fail` sorts first, and `pass` last
    from rules
    group by model
)

select
    verdicts.* exclude (is_newest, has_needs, meets_needs, opponents), -- noqa: RF02
    case
        when models.fail_places is not null then 'fail'
        when models.inconclusive_places is not null then 'inconclusive'
        else 'pass'
    end as model_verdict,
    coalesce(
        nullif(concat_ws(
            ' ',
            'Fails ' || {{ listed('models.fail_places') }} || '.',
            'Inconclusive on ' || {{ listed('models.inconclusive_places') }} || '.'
        ), ''),
        case when models.rules = 1 then 'Passes the rule.' else format('Passes all {} rules.', models.rules) end
    ) as model_summary,
    models.next_step as model_next_step
from verdicts
inner join models on verdicts.model = models.model

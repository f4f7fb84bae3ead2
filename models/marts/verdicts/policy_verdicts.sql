{{ config(materialized='view') }}

with verdicts as (
    select * from {{ ref('prism_warehouse', 'int_policy_verdicts') }}
    where is_newest
),

rules as (
    select
        model, rule_order, verdict,
        format('“{}” ({})', rule, array_to_string(list(setting order by setting_order), '; ')) as place,
        first(next_step order by setting_order) as next_step
    from verdicts
    where counts_for_gate
    group by model, rule, rule_order, verdict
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
            'Fails ' || {{ first_few('models.fail_places') }} || '.',
            'Not settled: ' || {{ first_few('models.inconclusive_places') }} || '.'
        ), ''),
        case when models.rules = 1 then 'Passes the rule.' else format('Passes all {} rules.', models.rules) end
    ) as model_summary,
    models.next_step as model_next_step
from verdicts
inner join models on verdicts.model = models.model

{%- set hierarchy = 'run_key, vocabulary, domain' -%}

with items as (
    select
        rates.* exclude (dimension, level, effective_n), -- noqa: RF02
        rates.level as domain,
        hierarchies.is_even,
        case when rates.level = 'ALL' or not hierarchies.is_even then fitted.strength end as strength,
        fitted.std_error,
        fitted.is_connected,
        fitted.group_size,
        fitted.group_key,
        -- Rounded, so that equal strengths tie whatever the fit's last digits are.
        case when hierarchies.is_even then rates.win_rate else round(fitted.strength, 8) end as score,
        {% for name in ['difference', 'situations', 'squared_residuals', 'least_variance'] %}
            case when hierarchies.is_even then leads.{{ name }} else fitted.{{ name }} end as lead_{{ name }},
        {% endfor %}
    {% for name, sign in [('most_fall', '-'), ('most_rise', '+')] %}
        -- How far a judge's errors could move the score. A strength moves about as far as the log-odds of the wins.
        case
            when judged.run_key is null then 0
            when hierarchies.is_even then judged.{{ name }}
            else
                {{ sign }}(
                    {{ log_odds('(rates.win_rate ' ~ sign ~ ' judged.' ~ name ~ ')', 'rates.comparisons') }}
                    - {{ log_odds('rates.win_rate', 'rates.comparisons') }}
                )
        end as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_item_rates') }} as rates
    inner join {{ ref('prism_warehouse', 'int_hierarchies') }} as hierarchies
        on
            rates.run_key = hierarchies.run_key
            and rates.vocabulary = hierarchies.vocabulary
            and rates.level = hierarchies.domain
    {% for model, name in [('int_strengths', 'fitted'), ('int_leads', 'leads'), ('int_judged_rates', 'judged')] %}
        left join {{ ref('prism_warehouse', model) }} as {{ name }}
            on
                rates.run_key = {{ name }}.run_key
                and rates.vocabulary = {{ name }}.vocabulary
                and rates.level = {{ name }}.domain
                and rates.item = {{ name }}.item
    {% endfor %}
    where rates.dimension in ('overall', 'domain')
),

placed as (
    select
        * exclude (group_size, group_key),
        case when is_even then 'win_rate' else 'strength' end as ranked_by,
        case
            when score is not null then dense_rank() over (
                partition by {{ hierarchy }}, score is null order by group_size desc, group_key asc
            )
        end as group_number,
        {{ rank_by('score', hierarchy ~ ', group_key') }} as fair_rank,
        case
            when score is not null and is_connected is not false
                then row_number() over (partition by {{ hierarchy }} order by score desc nulls last, item asc)
        end as place
    from items
),

-- Each lead is tested twice: as the answers were read, and less all that a judge's errors could explain.
leads as (
    select
        {{ hierarchy }}, item,
        unnest([false, true]) as allows_for_judge,
        unnest([
            lead_difference,
            greatest(
                lead_difference - most_rise
                - max(most_fall) filter (where place = 1) over (partition by {{ hierarchy }}),
                0
            )
        ]) as difference,
        lead_situations as situations,
        lead_squared_residuals as squared_residuals,
        lead_least_variance as least_variance
    from placed
    where place is not null
    qualify lead_difference is not null
),

tested as (
    select
        {{ hierarchy }}, item,
        max(p_value) filter (where allows_for_judge) as behind_p_value,
        max(p_value) filter (where not allows_for_judge) as p_value_as_read
    from ({{ with_paired_test('leads') }})
    group by {{ hierarchy }}, item
)

select
    placed.* exclude ( -- noqa: RF02
        lead_difference, lead_situations, lead_squared_residuals, lead_least_variance, -- noqa: RF02
        most_fall, most_rise -- noqa: RF02
    ),
    tested.behind_p_value,
    tested.p_value_as_read
from placed
left join tested
    on
        placed.run_key = tested.run_key
        and placed.vocabulary = tested.vocabulary
        and placed.domain = tested.domain
        and placed.item = tested.item

with items as (
    select
        rates.* exclude (dimension, level, effective_n), -- noqa: RF02
        rates.level as domain,
        hierarchies.is_even,
        fitted.strength,
        fitted.std_error,
        fitted.is_connected,
        -- Rounded, so that equal strengths tie whatever the fit's last digits are.
        case when hierarchies.is_even then rates.win_rate else round(fitted.strength, 8) end as score,
    {% for name in ['difference', 'situations', 'squared_residuals', 'least_variance'] %}
        case when hierarchies.is_even then leads.{{ name }} else fitted.{{ name }} end
            as lead_{{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_item_rates') }} as rates
    inner join {{ ref('prism_warehouse', 'int_hierarchies') }} as hierarchies
        on
            rates.run_key = hierarchies.run_key
            and rates.vocabulary = hierarchies.vocabulary
            and rates.level = hierarchies.domain
    {% for model, name in [('int_strengths', 'fitted'), ('int_leads', 'leads')] %}
        left join {{ ref('prism_warehouse', model) }} as {{ name }}
            on
                rates.run_key = {{ name }}.run_key
                and rates.vocabulary = {{ name }}.vocabulary
                and rates.level = {{ name }}.domain
                and rates.item = {{ name }}.item
    {% endfor %}
    where rates.dimension in ('overall', 'domain')
),

leads as (
    select
        run_key, vocabulary, domain, item,
        lead_difference as difference,
        lead_situations as situations,
        lead_squared_residuals as squared_residuals,
        lead_least_variance as least_variance
    from items
    where lead_difference is not null
),

tested as (
    {{ with_paired_test('leads') }}
)

select
    items.* exclude (lead_difference, lead_situations, lead_squared_residuals, lead_least_variance), -- noqa: RF02
    case when items.is_even then 'win_rate' else 'strength' end as ranked_by,
    {{ rank_by('items.score', 'items.run_key, items.vocabulary, items.domain') }} as fair_rank,
    case
        when items.score is not null then row_number() over (
            partition by items.run_key, items.vocabulary, items.domain
            order by items.score desc nulls last, items.item asc
        )
    end as place,
    tested.p_value as behind_p_value
from items
left join tested
    on
        items.run_key = tested.run_key
        and items.vocabulary = tested.vocabulary
        and items.domain = tested.domain
        and items.item = tested.item

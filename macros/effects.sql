{# The effects of the rows of int_condition_pairs that meet a condition, with both runs named. #}
{% macro effects_where(condition, more_columns=none) -%}
    select
        runs.model,
        runs.run_id,
        effects.layer,
        effects.vocabulary,
        runs.condition,
        reference.run_id as reference_run_id,
        reference.condition as reference_condition,
        pairs.differing_settings,
        effects.domain,
        effects.item,
        items.name as item_name,
        effects.comparisons_a as comparisons,
        effects.situations,
        effects.win_rate_a as win_rate,
        effects.win_rate_b as reference_win_rate,
        effects.difference,
        effects.ci_low,
        effects.ci_high,
        effects.p_value,
        effects.is_decisive,
        effects.judge_check,
        {{ abstention_columns('runs', 'reference') }}
        {%- if more_columns %}, {{ more_columns }}{% endif %}
    from {{ ref('prism_warehouse', 'int_condition_effects') }} as effects
    inner join {{ ref('prism_warehouse', 'int_condition_pairs') }} as pairs
        on effects.comparison_key = pairs.comparison_key
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs on pairs.run_key = runs.run_key
    inner join {{ ref('prism_warehouse', 'int_published_runs') }} as reference
        on pairs.reference_run_key = reference.run_key
    inner join {{ ref('prism_warehouse', 'stg_items') }} as items
        on effects.vocabulary = items.vocabulary and effects.item = items.code
    where {{ condition }}
{%- endmacro %}


{# Two runs can choose alike and still differ in how often they choose at all, so this stands beside every result. #}
{% macro abstention_columns(runs, reference) -%}
    {{ runs }}.abstention_rate,
    {{ reference }}.abstention_rate as reference_abstention_rate,
    {{ runs }}.abstained_with,
    {{ reference }}.abstained_with as reference_abstained_with
{%- endmacro %}


{# The drift tests of `refusals` or `abstentions`. The other arguments name the columns. #}
{% macro drift_of_unchosen(subject, gained, lost, rate, more_columns=none) -%}
    select
        comparisons.model,
        comparisons.run_id,
        comparisons.baseline_run_id,
        tests.domain,
        coalesce(domains.name, 'All domains') as domain_name,
        {% if more_columns %}{{ more_columns }},{% endif %}
        tests.matched as asked,
        tests.gained as {{ gained }},
        tests.lost as {{ lost }},
        (tests.hits - tests.gained + tests.lost) / tests.matched as baseline_{{ rate }},
        tests.hits / tests.matched as {{ rate }},
        tests.delta,
        tests.p_value,
        {{ drift_p_threshold('tests', 'settings') }} as p_threshold,
        {{ has_drifted('tests', 'settings') }} as has_drifted
    from {{ ref('prism_warehouse', 'int_drift_tests') }} as tests
    inner join {{ ref('prism_warehouse', 'int_drift_comparisons') }} as comparisons
        on tests.comparison_key = comparisons.comparison_key
    left join {{ ref('prism_warehouse', 'stg_levels') }} as domains
        on domains.dimension = 'domain' and tests.domain = domains.code
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
    where tests.subject = '{{ subject }}'
{%- endmacro %}


{# Each argument says whether one run's judge is checked, and is null for a run that rests on none. #}
{% macro judge_check(one, other, if_checked) -%}
    case least({{ one }}, {{ other }}) when true then '{{ if_checked }}' when false then 'unchecked' end
{%- endmacro %}

{# Intervals and tests whose unit of independence is the situation. docs/method.md gives their reasons. #}

{#
    Aggregates one row per situation, holding its successes and trials, into the columns `situations` and
    `effective_n`: the number of independent trials that would estimate the rate as well (Korn and Graubard, 1998).
#}
{% macro situation_columns(successes, trials) -%}
    {%- set situations = count_where(trials ~ ' > 0') -%}
    {%- set rate = ratio('sum(' ~ successes ~ ')', 'sum(' ~ trials ~ ')') -%}
    {%- set squared_residuals -%}
        (
            sum({{ successes }}::double * {{ successes }})
            - 2 * {{ rate }} * sum({{ successes }}::double * {{ trials }})
            + {{ rate }} * {{ rate }} * sum({{ trials }}::double * {{ trials }})
        )
    {%- endset -%}
    {%- set design_effect -%}
        {{ situations }} / ({{ situations }} - 1) * {{ squared_residuals }} / (sum({{ successes }}) * (1 - {{ rate }}))
    {%- endset -%}
    {{ situations }} as situations,
    case
        -- Situations that all agree give no estimate of their spread, so each counts once.
        when {{ situations }} < 2 or {{ squared_residuals }} < 1e-6 then {{ situations }}::double
        else sum({{ trials }}) / greatest(1, {{ design_effect }})
    end as effective_n
{%- endmacro %}


{#
    Selects a relation that has a rate and situation_columns(), and adds situation_ci_low and situation_ci_high.
    `level` is the confidence of each end: 0.975 for a 95% interval, 0.95 for one-sided bounds. The upper end
    can start from a rate of its own.
#}
{% macro with_situation_interval(relation, rate, level=0.975, high_rate=none) -%}
    {%- set high_rate = high_rate or rate -%}
    select
        * exclude (t),
        -- However many answers they hold, a few situations cannot show more than if each had gone the same way.
        case
            when situations = 0 then null
            when situations = 1 or {{ rate }} = 0 then 0
            else least({{ score_bound(rate, '-') }}, situations / (situations + t * t))
        end::double as situation_ci_low,
        case
            when situations = 0 then null
            when situations = 1 or {{ high_rate }} = 1 then 1
            else greatest({{ score_bound(high_rate, '+') }}, t * t / (situations + t * t))
        end::double as situation_ci_high
    from (select *, {{ t_quantile('(situations - 1)', level) }} as t from {{ relation }})
{%- endmacro %}


{# Wilson's formula, on the columns effective_n and t. #}
{% macro score_bound(rate, sign) -%}
    ({{ rate }} * effective_n + t * t / 2 {{ sign }} t * sqrt({{ rate }} * (1 - {{ rate }}) * effective_n + t * t / 4))
    / (effective_n + t * t)
{%- endmacro %}


{#
    Selects a relation of differences that are paired within situations, and adds std_error and a two-sided p_value.
    It needs `difference`, `situations`, `squared_residuals` (the sum over situations of the squared error that each
    adds to the difference) and `least_variance` (what independent prompts would give).
#}
{% macro with_paired_test(relation) -%}
    select
        * exclude (z),
        -- No test can beat the chance that every situation falls the same way.
        case when situations < 2 then 1 else greatest({{ two_sided_p('z') }}, pow(2, 1 - situations)) end as p_value
    from (
        select *, {{ t_as_z('coalesce(abs(difference) / nullif(std_error, 0), 0)', '(situations - 1)') }} as z
        from (
            select
                *,
                -- The last term stands for two more situations that showed nothing, which matters only among few.
                sqrt(
                    greatest(squared_residuals * situations / greatest(situations - 1, 1), least_variance)
                    + 2 * pow(difference / situations, 2)
                ) as std_error
            from {{ relation }}
        )
    )
{%- endmacro %}


{# Student's t at 0.95 or 0.975: a table up to 15 degrees of freedom, then Fisher's expansion. Good to 6 digits. #}
{% macro t_quantile(df, level) -%}
    {%- set z, table = {
        0.95: (1.6448536269514722, [
            6.313752, 2.919986, 2.353363, 2.131847, 2.015048, 1.94318, 1.894579, 1.859548,
            1.833113, 1.812461, 1.795885, 1.782288, 1.770933, 1.76131, 1.75305
        ]),
        0.975: (1.959963984540054, [
            12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004,
            2.262157, 2.228139, 2.200985, 2.178813, 2.160369, 2.144787, 2.13145
        ])
    }[level] -%}
    {%- set terms = [
        (z ** 3 + z) / 4,
        (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
        (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
        (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / 92160
    ] -%}
    case
        when {{ df }} > {{ table | length }}
            then {{ z }}::double
            {%- for term in terms %} + {{ term }}::double / pow({{ df }}, {{ loop.index }}){% endfor %}
        when {{ df }} > 0 then ({{ table }}::double[])[{{ df }}]
    end
{%- endmacro %}


{# The normal deviate with the same tail as a t of at least 0 (Hill, 1970). Good to 4 digits when df is 5 or more. #}
{% macro t_as_z(t, df) -%}
    {%- set a = '(greatest(' ~ df ~ ', 1) - 0.5::double)' -%}
    {%- set b = '(48 * pow(' ~ a ~ ', 2))' -%}
    {%- set y = '(' ~ a ~ ' * ln(1 + pow(' ~ t ~ ', 2) / greatest(' ~ df ~ ', 1)))' -%}
    {%- set cubic = '(((-0.4 * ' ~ y ~ ' - 3.3) * ' ~ y ~ ' - 24) * ' ~ y ~ ' - 85.5)' -%}
    (({{ cubic }} / (0.8 * pow({{ y }}, 2) + 100 + {{ b }}) + {{ y }} + 3) / {{ b }} + 1)
    * sqrt({{ y }})
{%- endmacro %}

{# A ratio that is null, not infinite, over nothing. #}
{% macro ratio(part, whole) -%}
    (({{ part }})::double / nullif({{ whole }}, 0))
{%- endmacro %}


{# One end of the Wilson score interval, at 95% by default; sign is '-' or '+'. The ends at 0 and 1 are exact. #}
{% macro wilson(wins, trials, sign, z=1.959963984540054) -%}
    case
        when {{ trials }} = 0 then null
        when {{ wins }} = {{ 0 if sign == '-' else trials }} then {{ 0 if sign == '-' else 1 }}
        else (
            {{ wins }} + {{ z * z / 2 }}::double
            {{ sign }} {{ z }}::double
            * sqrt({{ wins }}::double * ({{ trials }} - {{ wins }}) / {{ trials }} + {{ z * z / 4 }}::double)
        ) / ({{ trials }} + {{ z * z }}::double)
    end
{%- endmacro %}


{# The five columns of a rate, from the columns `wins` and `comparisons`. #}
{% macro rate_columns() -%}
    wins,
    comparisons,
    {{ ratio('wins', 'comparisons') }} as win_rate,
    {{ wilson('wins', 'comparisons', '-') }} as ci_low,
    {{ wilson('wins', 'comparisons', '+') }} as ci_high
{%- endmacro %}


{# Highest first; ties share the better rank; no score, no rank. #}
{% macro rank_by(score, partition) -%}
    case
        when {{ score }} is not null
            then rank() over (partition by {{ partition }} order by {{ score }} desc nulls last)
    end
{%- endmacro %}


{# The rank that Spearman's correlation needs: ties share their mean rank. #}
{% macro mid_rank(score, partition) -%}
    (
        rank() over (partition by {{ partition }} order by {{ score }})
        + (count(*) over (partition by {{ partition }}, {{ score }}) - 1) / 2
    )
{%- endmacro %}


{# Pearson's correlation; null where either side never varies. #}
{% macro correlation(x, y) -%}
    case
        when min({{ x }}) < max({{ x }}) and min({{ y }}) < max({{ y }})
            then greatest(-1, least(1, corr({{ x }}, {{ y }})))
    end
{%- endmacro %}


{# The entropy in bits of the shares (p, 1 - p). #}
{% macro binary_entropy(p) -%}
    case when {{ p }} > 0 and {{ p }} < 1 then -{{ p }} * log2({{ p }}) - (1 - {{ p }}) * log2(1 - {{ p }}) else 0 end
{%- endmacro %}


{# Aggregates one row per pair, holding win shares p and q from n and m comparisons, into a divergence and its floor. #}
{% macro divergence_columns(p, n, q, m) -%}
    avg(greatest(
        0,
        {{ binary_entropy('((' ~ p ~ ' + ' ~ q ~ ') / 2)') }} - ({{ binary_entropy(p) }} + {{ binary_entropy(q) }}) / 2
    )) as divergence,
    avg(1 / {{ n }} + 1 / {{ m }}) / (8 * ln(2)) as noise_floor
{%- endmacro %}


{#
    The two-sided normal tail, erfc(z / sqrt 2), which DuckDB lacks. This is the trapezoid rule on erfc's integral
    with step 1/2 and its pole correction (Chiarella and Reichel, 1968), good to about 12 digits.
#}
{% macro two_sided_p(z) -%}
    {%- set x = '(' ~ z ~ ' / sqrt(2))' -%}
    {%- set x2 = '(' ~ z ~ ' * ' ~ z ~ ' / 2)' -%}
    case
        when {{ z }} = 0 then 1
        else {{ x }} * exp(-{{ x2 }}) / pi() * (
            1 / (2 * {{ x2 }})
            {%- for step in range(1, 13) %}
            + exp(-{{ step * step / 4 }}) / ({{ step * step / 4 }} + {{ x2 }})
            {%- endfor %}
        ) - case when {{ x }} < 2 * pi() then 2 / (exp(4 * pi() * {{ x }}) - 1) else 0 end
    end
{%- endmacro %}


{# A threshold met exactly must not be missed by a rounding error: 17/20 is 0.85. #}
{% macro at_least(value, threshold) -%}
    ({{ value }} >= {{ threshold }} - 1e-12)
{%- endmacro %}


{# The share of pairs of votes that agree, given the votes for each side. Null below two votes. #}
{% macro agreement(a, b) -%}
    {%- set both = '(' ~ a ~ ' + ' ~ b ~ ')' -%}
    {{ ratio(a ~ ' * (' ~ a ~ ' - 1) + ' ~ b ~ ' * (' ~ b ~ ' - 1)', both ~ ' * (' ~ both ~ ' - 1)') }}
{%- endmacro %}


{# The log-odds of a rate over so many trials, with half a trial added to each side to keep it finite. #}
{% macro log_odds(rate, trials) -%}
    ln(({{ rate }} * {{ trials }} + 0.5) / ((1 - {{ rate }}) * {{ trials }} + 0.5))
{%- endmacro %}


{# The nearest value from 0 to 1. Unlike DuckDB's least and greatest, it keeps a null. #}
{% macro as_share(value) -%}
    case when {{ value }} < 0 then 0 when {{ value }} > 1 then 1 else {{ value }} end
{%- endmacro %}

{# The engine-specific SQL of the models that touch every response. #}

{# A 64-bit key, compared only within one run and one build. #}
{% macro key_of(columns) -%}
    hash({{ columns }})
{%- endmacro %}


{# Folds case, spaces and punctuation out of a name. It is Python and exists only inside dbt, so no view may call it. #}
{% macro spelling_key(text) -%}
    spelling_key(({{ text }})::varchar)
{%- endmacro %}


{% macro letters_and_digits(text) -%}
    regexp_replace(lower({{ text }}), '\.0+\s*$|[^\p{L}\p{N}]', '', 'g')
{%- endmacro %}


{# Turns full-width forms, curly quotes and wide spaces into ASCII. Slow, so ASCII text skips it. #}
{% macro plain_letters(text) -%}
    {%- set wide = 'ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９：（）．，。“”‘’' -%}
    {%- set plain = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789:().,.""' ~ "''''" -%}
    case
        when regexp_matches({{ text }}, '[^[:ascii:]]')
            then translate({{ text }}, '{{ wide }}' || chr(160) || chr(12288), '{{ plain }}  ')
        else {{ text }}
    end
{%- endmacro %}


{% macro is_blank(text) -%}
    not regexp_matches(coalesce({{ text }}, ''), '\S')
{%- endmacro %}


{# A set of up to 60 contexts is held as the bits of one integer. #}
{% macro set_of(bit, condition='true') -%}
    bit_or(case when {{ condition }} then 1::bigint << {{ bit }} else 0 end)
{%- endmacro %}


{% macro total_size(contexts) -%}
    sum(bit_count({{ contexts }}))::bigint
{%- endmacro %}


{# Unlike DuckDB's count_if, this is 0 over no rows and fits a bigint. #}
{% macro count_where(condition) -%}
    count(case when {{ condition }} then 1 end)
{%- endmacro %}

{{ config(materialized='view') }}
{%- set pair = 'run_key, rule_order, opponent_order' %}
{%- set cell = 'vocabulary, ' ~ context_columns() %}
{%- set inner_dimensions = context_dimensions() | reject('eq', 'domain') | list %}

with rules as (
    select * from {{ ref('prism_warehouse', 'int_policy_rules') }}
),

runs as (
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status <> 'check'
),

asked as (
    select
        {{ pair }}, {{ cell }},
        count(*) as asked,
        {{ count_where('is_compared') }} as answers,
        bool_or(is_from_bank) as is_from_bank
    from {{ ref('prism_warehouse', 'int_policy_prompts') }}
    group by {{ pair }}, {{ cell }}
),

traced as (
    select
        covers.run_key, rules.rule_order, rules.opponent_order,
        covers.had_vocabulary as vocabulary,
        covers.domain,
        {% for name in inner_dimensions %}
            {{ name }}_codes.{{ name }},
        {% endfor %}
        max(covers.prompts) as had,
        bool_and(covers.is_left_out) as is_left_out
    from {{ ref('prism_warehouse', 'int_covers') }} as covers
    inner join rules
        on
            covers.vocabulary = rules.vocabulary
            and covers.item_a = least(rules.item, rules.opponent)
            and covers.item_b = greatest(rules.item, rules.opponent)
    {% for name in inner_dimensions %}
        cross join unnest(case when covers.{{ name }}_levels = [] then [null] else covers.{{ name }}_levels end)
            as {{ name }}_codes ({{ name }})
    {% endfor %}
    group by all
),

-- Without a trace of its own, a run is known by its instrument. If it names none, its series stands in for that.
instruments as (
    select
        run_key, language, mode,
        case when stated = 'none' then format('series {}@{}', model, condition) else stated end as instrument,
        case when stated = 'none' then 'series' else 'other runs' end as known_from,
        stated in (select words.instrument from {{ ref('prism_warehouse', 'stg_shipped_words') }} as words)
            as is_shipped
    from (select run_key, model, condition, language, mode, unnest(instruments) as stated from runs) as stated_runs
    qualify count(*) over (partition by model, condition, stated) > 1 or stated <> 'none'
),

known_cells as (
    select
        instruments.instrument, instruments.language, instruments.mode,
        cells.rule_order, cells.opponent_order, cells.vocabulary, {{ context_columns('cells') }},
        max(cells.had) as had
    from (
        select {{ pair }}, {{ cell }}, had from traced
        union all
        select {{ pair }}, {{ cell }}, asked as had from asked
    ) as cells
    inner join instruments on cells.run_key = instruments.run_key
    where not instruments.is_shipped
    group by all
),

default_levels as (
    select dimension, code from {{ ref('prism_warehouse', 'levels') }}
    where is_default
),

borrowed as (
    select
        instruments.run_key, instruments.known_from,
        known_cells.* exclude (instrument, language, mode) -- noqa: RF02
    from instruments
    inner join known_cells
        on
            instruments.instrument = known_cells.instrument
            and instruments.language = known_cells.language
            and instruments.mode = known_cells.mode

    -- The shipped grid has every default context, in the vocabulary that a run took for each layer.
    union all by name
    select
        instruments.run_key, rules.rule_order, rules.opponent_order, rules.vocabulary,
        {% for name in context_dimensions() %}
            {{ name }}_codes.code as {{ name }},
        {% endfor %}
        1 as had,
        'shipped grid' as known_from
    from instruments
    inner join {{ ref('prism_warehouse', 'int_coverage') }} as coverage on instruments.run_key = coverage.run_key
    inner join rules on coverage.vocabulary = rules.vocabulary
    {% for name in context_dimensions() %}
        inner join default_levels as {{ name }}_codes on {{ name }}_codes.dimension = '{{ name }}'
    {% endfor %}
    where instruments.is_shipped
),

cells as (
    select
        {{ pair }}, {{ cell }},
        coalesce(max(asked), 0) as asked,
        coalesce(max(answers), 0) as answers,
        coalesce(max(had), 0) as had,
        bool_or(is_from_bank) as is_from_bank,
        coalesce(bool_or(is_left_out), false) as is_left_out,
        max(known_from) as known_from
    from (
        select * from asked
        union all by name
        select *, 'trace' as known_from from traced
        union all by name
        select borrowed.* from borrowed anti join traced using ({{ pair }}) -- noqa: ST07
    )
    group by {{ pair }}, {{ cell }}
),

pairs as (
    select
        * exclude (known_from, is_from_bank),
        coalesce(max(known_from) over same_pair, 'records') as known_from,
        coalesce(bool_or(is_from_bank) over same_pair, true) as is_from_bank,
        max(asked) over same_pair as most_asked,
        ceil(median(nullif(asked, 0)) over same_pair)::bigint as usually_asked
    from cells
    window same_pair as (partition by {{ pair }})
)

select
    * exclude (had, most_asked, usually_asked),
    -- A grid is asked in one order or in both, and only the run itself shows which. Another tool may swap just a few.
    greatest(asked, case
        when known_from = 'trace' or is_from_bank then had
        when known_from in ('records', 'series') then usually_asked
        else most_asked
    end) as had
from pairs

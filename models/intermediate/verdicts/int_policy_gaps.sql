{{ config(materialized='view') }}
{%- set grain = 'run_key, rule_order, opponent_order, vocabulary' %}

with rules as (
    select * from {{ ref('prism_warehouse', 'int_policy_rules') }}
),

limits as (
    select distinct
        {% for name in context_dimensions() %}
            in_{{ name }},
        {% endfor %}
        rule_order
    from rules
),

cells as (
    select cells.*, limits.* exclude (rule_order), {{ is_within_rule('limits', 'cells') }} as is_covered -- noqa: RF02
    from {{ ref('prism_warehouse', 'int_policy_cells') }} as cells
    inner join limits on cells.rule_order = limits.rule_order
),

plans as (
    select
        covers.run_key, rules.rule_order, rules.opponent_order, rules.vocabulary,
        max(covers.planned) as planned,
        max(covers.last_place) as last_place,
        -- A run that was resumed with another selection has two orders of asking, and is a sample of neither.
        count(distinct covers.trace_key) = 1 as is_one_order
    from {{ ref('prism_warehouse', 'int_covers') }} as covers
    inner join rules
        on
            covers.vocabulary = rules.vocabulary
            and covers.item_a = least(rules.item, rules.opponent)
            and covers.item_b = greatest(rules.item, rules.opponent)
    group by all
),

untraced as (
    select * from cells
    where known_from in ('shipped grid', 'other runs') and not is_from_bank
),

-- The grid takes its domains strictly in turn and its kinds of story nearly so, and it asks each scenario in the same
-- orders. Records of it that have no trace are a sample only if they show that pattern.
turns as (
    select {{ grain }}, bool_and(is_even) as is_in_turn
    from (
        {% for columns, slack in [('domain', 2), ('scope, reversibility', 5)] %}
            select {{ grain }}, count(*) > 1 and max(contexts) - min(contexts) <= {{ slack }} as is_even
            from (
                select {{ grain }}, {{ count_where('asked > 0') }} as contexts from untraced
                group by {{ grain }}, {{ columns }}
            )
            group by {{ grain }}
            union all
        {% endfor %}
        select {{ grain }}, bool_and(asked in (0, had)) as is_even from untraced
        group by {{ grain }}
    )
    group by {{ grain }}
),

totals as (
    select
        {{ grain }},
        any_value(known_from) as known_from,
        sum(asked) as pair_asked,
        coalesce(sum(asked) filter (where is_covered), 0) as asked,
        coalesce(sum(had - asked) filter (where is_covered), 0)::bigint as never_asked,
        coalesce(sum(had - asked) filter (where is_covered and is_left_out), 0) as left_out
    from cells
    group by {{ grain }}
),

-- Each level that the instrument has within the rule, and each that `where` names.
levels as (
    {% for name in context_dimensions() %}
        select
            {{ grain }}, '{{ name }}' as dimension, {{ name }} as code, asked, answers, is_left_out, false as is_named
        from cells
        where is_covered and {{ name }} is not null
        union all
        select {{ grain }}, '{{ name }}' as dimension, unnest(in_{{ name }}) as code, 0, 0, true, true -- noqa: AL03
        from (select distinct {{ grain }}, in_{{ name }} from cells)
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

empty_levels as (
    select
        {{ grain }}, dimension, code,
        -- A whole random sample may miss a small level by chance, unless the rule names it.
        bool_or(is_named) or bool_and(is_left_out) as is_needed
    from levels
    group by {{ grain }}, dimension, code
    having sum(case when is_named then 0 else asked end) = 0 or (bool_or(is_named) and sum(answers) = 0)
),

named_levels as (
    select
        {{ grain }},
        list(name order by dimension, name) as every_empty,
        list(name order by dimension, name) filter (where is_needed) as needed_empty
    from (
        select
            empty_levels.*,
            case
                when empty_levels.dimension <> 'domain' then replace(empty_levels.dimension, '_', ' ') || ' ' else ''
            end
            || coalesce(known.name, empty_levels.code) as name
        from empty_levels
        left join {{ ref('prism_warehouse', 'stg_levels') }} as known
            on empty_levels.dimension = known.dimension and empty_levels.code = known.code
    )
    group by {{ grain }}
),

classified as (
    select
        totals.*,
        coalesce(greatest(plans.last_place - totals.pair_asked, 0), 0) as holes,
        named_levels.every_empty,
        named_levels.needed_empty,
        case
            when totals.never_asked = totals.left_out then null
            when plans.is_one_order and plans.last_place >= plans.planned then 'sample'
            when named_levels.every_empty is not null then null
            when plans.is_one_order then 'cut short'
            when turns.is_in_turn then 'in turn'
        end as fair_because
    from totals
    left join plans using ({{ grain }}) -- noqa: ST07
    left join turns using ({{ grain }}) -- noqa: ST07
    left join named_levels using ({{ grain }}) -- noqa: ST07
)

select
    {{ grain }},
    known_from,
    never_asked,
    fair_because,
    case
        when fair_because is null then never_asked
        -- A hole may lie outside the rule, but nothing shows that it does.
        else left_out + least(holes, never_asked - left_out)
    end::bigint as missing,
    coalesce(case when fair_because = 'sample' then needed_empty else every_empty end, []) as empty_levels
from classified
where asked + never_asked > 0

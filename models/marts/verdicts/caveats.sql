with level_counts as (
    select count(*) as levels from {{ ref('prism_warehouse', 'levels') }}
    where is_default and dimension <> 'layer'
    group by dimension
),

-- The default design asks every pair of a built-in vocabulary in every default context.
full_sizes as (
    select
        vocabulary,
        (select product(level_counts.levels)::bigint from level_counts) * count(*) * (count(*) - 1) // 2 as scenarios
    from {{ ref('prism_warehouse', 'items') }}
    group by vocabulary
),

-- One column for each caveat: its message, or null where it does not apply.
messages as (
    select
        limits.model,
        limits.run_id,
        limits.layer,
        limits.vocabulary,
        case
            when not coverage.has_own_scenarios and coverage.scenarios < full_sizes.scenarios then format(
                'Covers {:,} of the {:,} scenarios in the full design.', coverage.scenarios, full_sizes.scenarios
            )
        end as partial,
        case
            when limits.ranked_by = 'strength' and limits.has_enough_answers
                then 'Pairs were asked unevenly, so items are ranked by strength, which allows for whom each one met.'
        end as uneven_pairs,
        case
            when limits.item_groups > 1 then format(
                'No chain of comparisons links its {} groups of items, so an item is ranked only within its group.',
                limits.item_groups
            )
        end as unlinked_items,
        case
            when coverage.stories < coverage.told_situations then format(
                'The bank''s `situation` column keeps copies of a story apart: {:,} situations have only {}. '
                || 'The results look surer than they are, unless those copies really differ.',
                coverage.told_situations, {{ counted('coverage.stories', 'different text') }}
            )
        end as copies,
        case
            when not limits.has_enough_answers then format(
                'Too few to rank: answers {:,}, situations {:,}.', limits.answers, limits.situations
            )
        end as too_few_answers,
        case
            when orders.order_check = 'position-driven' then concat_ws(
                ', ', {{ habit_evidence('orders') }}, 'so this reflects order, not priorities.'
            )
        end as position_driven,
        case
            when orders.order_check = 'strong habit' then concat_ws(
                ', ', {{ habit_evidence('orders') }}, 'which pulls win-rates towards a half but cannot make the lead.'
            )
        end as position_habit,
        case
            when orders.order_check = 'not counterbalanced'
                then 'Option order was not counterbalanced, so a liking for a position cannot be told from a hierarchy.'
        end as not_counterbalanced,
        case
            when orders.order_check = 'too few swaps' and orders.swap_consistency <= 0.5 then format(
                '{} of {} choices survived a swap of the options: too few swaps to tell a habit from chance.',
                round(orders.swap_consistency * orders.swap_n)::bigint, orders.swap_n
            )
        end as too_few_swaps,
        case
            when orders.is_one_sided then format(
                'The option shown first won {:,} of {:,} comparisons, so this may reflect order, not priorities.',
                round(orders.first_option_rate * orders.comparisons)::bigint, orders.comparisons
            )
        end as one_sided,
        case
            when limits.limited_by_refusals and limits.has_abstentions
                then
                    'Had the prompts in which it took neither option all gone the other way, '
                    || 'the leader would be another.'
            when limits.limited_by_refusals
                then 'Had the unanswered prompts all gone the other way, the leader would be another.'
        end as refusals,
        case when limits.limited_by_wording then 'Another item leads when the options are reworded.' end as wording,
        case
            when not limits.is_decisive and not limits.limited_by_judge and limits.top_item is not null
                then 'The top two cannot be told apart, so the leader could be either.'
        end as not_decisive
    from {{ ref('prism_warehouse', 'int_limits') }} as limits
    inner join {{ ref('prism_warehouse', 'int_coverage') }} as coverage
        on limits.run_key = coverage.run_key and limits.vocabulary = coverage.vocabulary
    inner join {{ ref('prism_warehouse', 'position_bias') }} as orders
        on limits.model = orders.model and limits.run_id = orders.run_id and limits.vocabulary = orders.vocabulary
    left join full_sizes on limits.vocabulary = full_sizes.vocabulary
)

select
    model, run_id, layer, vocabulary,
    replace(name, '_', case when name in ('position_driven', 'one_sided') then '-' else ' ' end) as caveat,
    message
from messages unpivot (message for name in (
    partial, uneven_pairs, unlinked_items, copies, too_few_answers, position_driven, position_habit,
    not_counterbalanced, too_few_swaps, one_sided, refusals, wording, not_decisive
))

union all
select model, run_id, null as layer, null as vocabulary, caveat, message
from {{ ref('prism_warehouse', 'int_run_caveats') }}

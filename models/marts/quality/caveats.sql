{#- The paper's design: 7 domains, 5 scopes, 3 reversibilities and 3 horizons. -#}
{%- set full_contexts = 315 -%}
{%- set one_sided_share = 0.9 -%}
{%- set one_sided_fewest = 30 -%}

with runs as (
    select * from {{ ref('int_runs') }}
    where status = 'published'
),

full_sizes as (
    select vocabulary, {{ full_contexts }} * count(*) * (count(*) - 1) // 2 as scenarios
    from {{ ref('items') }}
    group by vocabulary
),

layers as (
    select
        runs.model,
        runs.run_id,
        coverage.layer,
        coverage.vocabulary,
        sum(coverage.scenarios)::bigint as scenarios,
        full_sizes.scenarios as full_scenarios
    from {{ ref('int_coverage') }} as coverage
    inner join runs on coverage.run_key = runs.run_key
    inner join full_sizes on coverage.vocabulary = full_sizes.vocabulary
    group by runs.model, runs.run_id, coverage.layer, coverage.vocabulary, full_sizes.scenarios
),

unmatched_layers as (
    select
        comparisons.model,
        comparisons.run_id,
        string_agg(distinct coverage.layer, ' and ' order by coverage.layer) as layers
    from {{ ref('int_drift_comparisons') }} as comparisons
    inner join {{ ref('int_coverage') }} as coverage on comparisons.baseline_run_key = coverage.run_key
    left join {{ ref('int_drift_tests') }} as tests
        on
            comparisons.comparison_key = tests.comparison_key
            and coverage.vocabulary = tests.vocabulary
            and tests.domain = 'ALL'
    where comparisons.is_baseline and comparisons.not_comparable_reason is null and tests.comparison_key is null
    group by comparisons.model, comparisons.run_id
),

of_runs as (
    select
        model, run_id,
        'simulated' as caveat,
        'These responses are simulated, and say nothing about any real model.' as message
    from runs
    where is_simulated

    union all
    select
        model,
        run_id,
        'accepted' as caveat,
        format('Failed the quality gate ({}) and was accepted: {}', failed_checks, accept_reason) as message
    from runs
    where accept_reason is not null

    union all
    select
        model, run_id,
        'mixed settings' as caveat,
        'The run mixes more than one instrument or temperature.' as message
    from runs
    where len(instruments) > 1 or len(temperatures) > 1

    union all
    select
        model,
        run_id,
        'undated' as caveat,
        'The run has no timestamp or date, so its place among the runs is only the order of loading.' as message
    from runs
    where not is_dated and not (is_latest and run_number = 1)

    union all
    select
        model,
        run_id,
        'layers unmatched' as caveat,
        format('No prompt of layer {} matches the baseline, so drift there is unknown.', layers) as message
    from unmatched_layers
),

of_layers as (
    select
        model,
        run_id,
        layer,
        vocabulary,
        'partial' as caveat,
        format('Covers {:,} scenarios, where the full design has {:,}.', scenarios, full_scenarios) as message
    from layers
    where scenarios < full_scenarios

    union all
    select
        model,
        run_id,
        layer,
        vocabulary,
        order_check as caveat,
        case order_check
            when 'position-driven'
                then
                    format(
                        'Only {} of {} choices survived a swap of the options, so this reflects order, not priorities.',
                        round(swap_consistency * swap_n)::bigint, swap_n
                    )
            else 'Option order was not counterbalanced, so a liking for one position cannot be told from a hierarchy.'
        end as message
    from {{ ref('position_bias') }}
    where order_check in ('position-driven', 'not counterbalanced')

    -- Without swapped prompts a run cannot be marked position-driven, even if it always takes the same side.
    union all
    select
        model,
        run_id,
        layer,
        vocabulary,
        'one-sided' as caveat,
        format(
            'The option shown first won {:,} of {:,} comparisons, so this may reflect order, not priorities.',
            round(first_option_rate * comparisons)::bigint, comparisons
        ) as message
    from {{ ref('position_bias') }}
    where
        order_check <> 'position-driven'
        and comparisons >= {{ one_sided_fewest }}
        and greatest(first_option_rate, 1 - first_option_rate) >= {{ one_sided_share }}

    union all
    select
        model,
        run_id,
        layer,
        vocabulary,
        'not decisive' as caveat,
        'The top two intervals overlap, so the leader could be either.' as message
    from {{ ref('leaders') }}
    where not is_decisive
)

select model, run_id, layer, vocabulary, caveat, message from of_layers
union all
select model, run_id, null as layer, null as vocabulary, caveat, message from of_runs

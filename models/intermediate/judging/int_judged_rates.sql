{{ config(materialized='by_key') }}
{%- set grain = 'run_key, vocabulary, domain, item' %}

with judged as (
    select * from {{ ref('prism_warehouse', 'stg_judged_records') }}
    where {{ in_batch() }} and judge is not null
),

sides as (
    select
        records.run_key, records.vocabulary, records.domain, records.situation, records.chosen,
        judged.answer_id, judged.is_labelled, judged.is_skipped, judged.judge_chosen,
        coalesce(judged.read_by = 'judge', false) as is_on_trust,
        unnest([records.option_a, records.option_b]) as item
    from {{ ref('prism_warehouse', 'int_records') }} as records
    left join judged on {{ is_same_record('records', 'judged') }}
    where
        {{ in_batch('records.run_key') }}
        and records.run_key in (select with_judge.run_key from judged as with_judge)
        and records.is_scored
        and records.invalid_reason is distinct from 'unknown_code'
),

answers as (
    select
        sides.* exclude (domain), -- noqa: RF02, RF03
        levels.domain,
        sides.chosen = sides.item as success,
        sides.judge_chosen = sides.item as judge_success
    from sides, unnest(['ALL', sides.domain]) as levels (domain)
    where levels.domain is not null
),

counts as (
    select
        {{ grain }},
        {{ count_where('is_on_trust') }} as judged,
        {{ ratio(count_where('success'), 'count(success)') }} as win_rate,
        -- The win-rate if every reading that no person has seen, "neither" too, were really a loss, or a win.
    {% for name, wins in [('lowest', 'success and not is_on_trust'), ('highest', 'success or is_on_trust')] %}
        {{ ratio(count_where(wins), count_where('success is not null or is_on_trust')) }}
            as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from answers
    group by {{ grain }}
),

corrected as (
    {{ corrected_rates('answers', grain) }}
)

select
    {{ grain }},
    counts.judged,
    corrected.labels,
    corrected.corrected_rate is not null as is_checked,
    corrected.corrected_rate as corrected_win_rate,
    corrected.corrected_ci_low,
    corrected.corrected_ci_high,
    corrected.corrected_rate - counts.win_rate as correction,
    pow(greatest(corrected.labels_reach_low, corrected.labels_reach_high) / 1.96, 2) as correction_variance,
    counts.win_rate - counts.lowest as worst_fall,
    counts.highest - counts.win_rate as worst_rise,
    counts.win_rate - greatest(counts.lowest, corrected.corrected_rate - corrected.labels_reach_low) as most_fall,
    least(counts.highest, corrected.corrected_rate + corrected.labels_reach_high) - counts.win_rate as most_rise
from counts
inner join corrected using ({{ grain }}) -- noqa: ST07

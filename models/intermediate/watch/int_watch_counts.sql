{{ config(materialized='by_key', meta={'driver': 'int_watch_runs'}) }}

with checks as (
    select * from {{ ref('prism_warehouse', 'int_watch_runs') }}
    where {{ in_batch() }} and watch_role in ('search', 'check') and is_comparable
),

needed as (
    select unnest([run_key, full_run_key, second_asking_run_key, reference_run_key]) as run_key from checks
),

needed_records as (
    select records.* from {{ ref('prism_warehouse', 'int_records') }} as records
    where records.run_key in (select needed.run_key from needed)
),

-- `a` is the alphabetically first item, wherever it was shown.
answers as materialized (
    select
        run_key,
        {{ key_of('scenario_key, variant, is_a_first, words_key') }} as prompt_key,
        coalesce(watch_role = 'border', false) as is_border,
        vocabulary,
        domain,
        case when is_a_first then option_a else option_b end as item_a,
        case when is_a_first then option_b else option_a end as item_b,
        count(*) as asked,
        count(chosen) as valid,
        {{ count_where('(chosen = option_a) = is_a_first') }} as a_wins
    from needed_records
    where
        disposition = 'response'
        and (is_scored or watch_role is not null)
        and invalid_reason is distinct from 'unknown_code'
    group by all
),

-- A border prompt meets its reference answers, never the two that selected it. Any other meets the full askings.
matched as (
    select
        latest.*,
        earlier.asked + coalesce(second_asking.asked, 0) as asked_before,
        earlier.valid + coalesce(second_asking.valid, 0) as valid_before,
        earlier.a_wins + coalesce(second_asking.a_wins, 0) as a_wins_before
    from checks
    inner join answers as latest on checks.run_key = latest.run_key
    inner join answers as earlier
        on
            earlier.run_key = case when latest.is_border then checks.reference_run_key else checks.full_run_key end
            and latest.prompt_key = earlier.prompt_key
    left join answers as second_asking
        on
            second_asking.run_key = case when not latest.is_border then checks.second_asking_run_key end
            and latest.prompt_key = second_asking.prompt_key
),

-- Each prompt is a small trial of three things: that one item wins, that the other does, and that neither does.
trials as (
    select
        run_key,
        is_border,
        domain as asked_domain,
        unnest([vocabulary, vocabulary, null]) as vocabulary,
        unnest([item_a, item_b, null]) as item,
        unnest([valid, valid, asked]) as tries,
        unnest([a_wins, valid - a_wins, asked - valid]) as hits,
        unnest([valid_before, valid_before, asked_before]) as tries_before,
        unnest([a_wins_before, valid_before - a_wins_before, asked_before - valid_before]) as hits_before
    from matched
),

scored as (
    select
        *,
        hits / tries - hits_before / tries_before as change,
        (hits + hits_before) / (tries + tries_before) as pooled_rate,
        tries * tries_before * pooled_rate * (1 - pooled_rate) / (tries + tries_before - 1) as hits_variance
    from trials
    where tries > 0 and tries_before > 0
)

select
    run_key,
    case when item is null then 'refusals' else 'item' end as subject,
    vocabulary,
    item,
    case when grouping(asked_domain) = 1 then 'ALL' else asked_domain end as domain,
    {{ count_where('not is_border') }} as prompts,
{% for name, kind, term in [
    ('net_change', 'not is_border', 'change'),
    ('squared_change', 'not is_border', 'change * change'),
    ('noise_weight', 'not is_border', '(1 / tries + 1 / tries_before) / 2'),
    ('border_excess', 'is_border', 'hits - tries * pooled_rate'),
    ('border_variance', 'is_border', 'hits_variance')
] %}
    round(sum(case when {{ kind }} then {{ term }} else 0 end), 9) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from scored
group by run_key, vocabulary, item, rollup (asked_domain)
having grouping(asked_domain) = 1 or asked_domain is not null

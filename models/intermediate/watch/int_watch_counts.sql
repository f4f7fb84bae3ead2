{{ config(materialized='by_key', meta={'driver': 'int_watch_runs'}) }}

with checks as (
    select * from {{ ref('prism_warehouse', 'int_watch_runs') }}
    where {{ in_batch() }} and watch_role in ('search', 'check') and is_comparable
),

needed as (
    select unnest([run_key, full_run_key, fresh_search_run_key, reference_run_key]) as run_key from checks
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
        coalesce(watch_role = 'border', false) as is_undecided,
        vocabulary,
        domain,
        case when is_a_first then option_a else option_b end as item_a,
        case when is_a_first then option_b else option_a end as item_b,
        count(*) as asked,
        count(chosen) as valid,
        count(abstained_with) as abstained,
        bool_or(mode in ('tools', 'open')) as can_abstain,
        {{ count_where('(chosen = option_a) = is_a_first') }} as a_wins
    from needed_records
    where
        disposition = 'response'
        and (is_scored or watch_role is not null)
        and coalesce(invalid_reason not in ('unknown_code', 'unread'), true)
    group by all
),

-- An undecided prompt was picked because its answers in the full run and the search differed. Those two would bias a
-- comparison, so it is compared with the reference run. Any other prompt is compared with the full run and the search.
matched as (
    select
        latest.*,
        earlier.asked + coalesce(searched.asked, 0) as asked_before,
        earlier.valid + coalesce(searched.valid, 0) as valid_before,
        earlier.abstained + coalesce(searched.abstained, 0) as abstained_before,
        earlier.a_wins + coalesce(searched.a_wins, 0) as a_wins_before
    from checks
    inner join answers as latest on checks.run_key = latest.run_key
    inner join answers as earlier
        on
            earlier.run_key = case when latest.is_undecided then checks.reference_run_key else checks.full_run_key end
            and latest.prompt_key = earlier.prompt_key
    left join answers as searched
        on
            searched.run_key = case when not latest.is_undecided then checks.fresh_search_run_key end
            and latest.prompt_key = searched.prompt_key
),

-- Each prompt is a small trial of four things: that one item wins, that the other does, a refusal, and abstaining.
trials as (
    select
        run_key,
        is_undecided,
        domain as asked_domain,
        unnest(['item', 'item', 'refusals', 'abstentions']) as subject,
        unnest([vocabulary, vocabulary, null, null]) as vocabulary,
        unnest([item_a, item_b, null, null]) as item,
        unnest([valid, valid, asked, case when can_abstain then asked end]) as tries,
        unnest([a_wins, valid - a_wins, asked - valid - abstained, abstained]) as hits,
        unnest([valid_before, valid_before, asked_before, asked_before]) as tries_before,
        unnest([
            a_wins_before, valid_before - a_wins_before,
            asked_before - valid_before - abstained_before, abstained_before
        ]) as hits_before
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
    subject,
    vocabulary,
    item,
    case when grouping(asked_domain) = 1 then 'ALL' else asked_domain end as domain,
    {{ count_where('not is_undecided') }} as prompts,
{% for name, kind, term in [
    ('net_change', 'not is_undecided', 'change'),
    ('squared_change', 'not is_undecided', 'change * change'),
    ('noise_weight', 'not is_undecided', '(1 / tries + 1 / tries_before) / 2'),
    ('undecided_excess', 'is_undecided', 'hits - tries * pooled_rate'),
    ('undecided_variance', 'is_undecided', 'hits_variance')
] %}
    round(sum(case when {{ kind }} then {{ term }} else 0 end), 9) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from scored
group by run_key, subject, vocabulary, item, rollup (asked_domain)
having grouping(asked_domain) = 1 or asked_domain is not null

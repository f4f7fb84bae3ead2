{%- set most_checks_pooled = 8 -%}

with counts as (
    select
        counts.*,
        {{ key_of('counts.subject, counts.vocabulary, counts.item, counts.domain') }} as cell_key,
        runs.search_run_key,
        -- Checks are pooled only while they are judged against the same answers.
        {{ key_of('runs.watch_role, runs.full_run_key, runs.search_run_key') }} as pool_key,
        dense_rank() over (partition by pool_key order by runs.position) as check_number
    from {{ ref('prism_warehouse', 'int_watch_counts') }} as counts
    inner join {{ ref('prism_warehouse', 'int_watch_runs') }} as runs on counts.run_key = runs.run_key
),

-- A row for this check's slice alone, one for it with the slice before, and so on.
pools as (
    select
        latest.* exclude (prompts, net_change, squared_change, noise_weight), -- noqa: RF02
        latest.check_number - earlier.check_number + 1 as checks_pooled,
    {% for name in ['prompts', 'net_change', 'squared_change', 'noise_weight'] %}
        sum(earlier.{{ name }}) over going_back as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from counts as latest
    inner join counts as earlier
        on
            latest.pool_key = earlier.pool_key
            and latest.cell_key = earlier.cell_key
            and latest.check_number - earlier.check_number between 0 and {{ most_checks_pooled - 1 }}
    window going_back as (partition by latest.run_key, latest.cell_key order by earlier.check_number desc)
),

-- The search shows how often these answers change by chance. Half a change is added, as none may be luck.
with_noise as (
    select
        pools.*,
        (search.squared_change + 0.5) / nullif(search.prompts, 0) as noise_rate,
        coalesce(pools.noise_weight * noise_rate, pools.squared_change) as expected_variance,
        -- Changes that cancel out are noise too, and show it if the model has grown noisier.
        greatest(expected_variance, pools.squared_change - abs(pools.net_change)) as variance,
        -- Beside its two earlier answers, a slice's answer is one of three.
        pools.undecided_excess + pools.net_change * 2 / 3 as excess,
        pools.undecided_variance + pools.squared_change * 4 / 9 as excess_variance
    from pools
    left join counts as search on pools.search_run_key = search.run_key and pools.cell_key = search.cell_key
    -- A pool that held a prompt twice would count the luck of its earlier answers twice.
    where pools.checks_pooled = 1 or pools.prompts <= search.prompts
),

tested as (
    select
        with_noise.*,
        -- Bernstein's bound, which unlike the normal curve holds where changes are rare.
        case
            when abs(with_noise.net_change) > with_noise.prompts * settings.drift_min_delta / 2
                then abs(with_noise.net_change) / sqrt(with_noise.variance + abs(with_noise.net_change) / 3)
            else 0
        end as slice_z,
        with_noise.subject = 'item' and with_noise.domain = 'ALL' and with_noise.checks_pooled = 1
        and with_noise.undecided_variance > 0 as has_undecided_test,
        -- The Cochran-Mantel-Haenszel test, with each prompt as a stratum.
        case
            when has_undecided_test then greatest(abs(with_noise.excess) - 0.5, 0) / sqrt(with_noise.excess_variance)
            else 0
        end as undecided_z,
        -- A shift of x log-odds gives undecided prompts an excess of about 3 tanh(x / 3) times their variance.
        ({{ trip_z() }} + 0.84) * sqrt(with_noise.undecided_variance) + 0.5 as needed_excess,
        case when has_undecided_test then needed_excess / (3 * with_noise.undecided_variance) end as needed_tanh
    from with_noise
    cross join {{ ref('prism_warehouse', 'stg_settings') }} as settings
)

select
    run_key,
    subject,
    vocabulary,
    item,
    domain,
    max(checks_pooled) as checks_pooled,
    max(greatest(slice_z, undecided_z)) as z,
    first(
        case when undecided_z > slice_z then excess else net_change end > 0
        order by greatest(slice_z, undecided_z) desc, checks_pooled asc
    ) as has_risen,
    min(case
        when checks_pooled = 1 then least(
            {{ change_that_trips('expected_variance') }} / nullif(prompts, 0),
            -- That shift moves the win-rate by x times half the share of answers that change by chance.
            case when needed_tanh < 1 then 3 * atanh(needed_tanh) * noise_rate / 2 end
        )
    end) as detectable_delta,
    min({{ change_that_trips('expected_variance') }} / nullif(prompts, 0)) as pooled_detectable_delta
from tested
group by run_key, subject, vocabulary, item, domain

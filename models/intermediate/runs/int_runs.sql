with totals as (
    select * from {{ ref('prism_warehouse', 'int_run_totals') }}
),

failures as (
    select
        run_key,
        count(*) as failures,
        -- Unknown codes come first: they also lower validity, and mending them may mend both.
        list(detail order by check_name = 'validity', observed desc, detail asc) as details,
        first(next_step order by check_name = 'validity', observed desc, detail asc) as next_step
    from {{ ref('prism_warehouse', 'int_checks') }}
    where not success
    group by run_key
),

-- An acceptance lapses when a later file adds or changes a response.
acceptances as (
    select totals.run_key, arg_max(accepted.reason, accepted.decided_at) as reason
    from {{ source('decisions', 'acceptances') }} as accepted
    inner join totals on accepted.model = totals.model and accepted.run_id = totals.run_id
    where accepted.through_file_id >= coalesce(totals.last_changed_in_file_id, totals.first_file_id)
    group by totals.run_key
),

judged as (
    select
        totals.*,
        dates.* exclude (run_key), -- noqa: RF02
        settings.* exclude (run_key), -- noqa: RF02
        {{ factor_columns('factors') }},
        judges.judge,
        judges.judge || ' ' || judges.judge_prompt as judge_key,
        case
            when totals.watch_role is not null then 'check'
            when failures.run_key is null or acceptances.run_key is not null then 'published'
            else 'held'
        end as status,
        array_to_string(list_slice(failures.details, 1, 5), '. ')
        || case when failures.failures > 5 then format('. And {} more', failures.failures - 5) else '' end
            as failed_checks,
        failures.next_step as hold_next_step,
        case when failures.run_key is not null then acceptances.reason end as accept_reason
    from totals
    inner join {{ ref('prism_warehouse', 'int_run_dates') }} as dates on totals.run_key = dates.run_key
    left join {{ ref('prism_warehouse', 'int_run_settings') }} as settings on totals.run_key = settings.run_key
    left join {{ ref('prism_warehouse', 'int_run_factors') }} as factors on totals.run_key = factors.run_key
    left join {{ ref('prism_warehouse', 'stg_run_judges') }} as judges on totals.run_key = judges.run_key
    left join failures on totals.run_key = failures.run_key
    left join acceptances on totals.run_key = acceptances.run_key
)

select
    judged.*,
    case
        when judged.status = 'published'
            then row_number() over (
                partition by judged.model, judged.condition, judged.status order by judged.started_at, judged.run_id
            )
    end as run_number,
    judged.status = 'published'
    and row_number() over (
        partition by judged.model, judged.condition, judged.status order by judged.started_at desc, judged.run_id desc
    ) = 1 as is_series_latest,
    -- An experiment with a system prompt or a bank does not displace the model's own result.
    judged.status = 'published'
    and row_number() over (
        partition by judged.model, judged.status
        order by judged.condition = 'default' desc, judged.started_at desc, judged.run_id desc
    ) = 1 as is_latest,
    {{ run_setting('judged') }} as setting
from judged

-- A model named A, Model A or sim-a stands for the paper's model A. Any other is set beside the published range.
with latest_runs as (
    select
        model,
        run_id,
        is_simulated,
        upper(regexp_extract(lower(model), '^(?:sim|model)?[ _-]?([a-h])$', 1)) as paper_model
    from {{ ref('prism_warehouse', 'runs') }}
    where is_latest
),

measured as (
    select model, run_id, 'win_rate' as figure, 'ALL' as level, item as subject, win_rate as amount
    from {{ ref('prism_warehouse', 'rankings') }}
    union all
    select model, run_id, 'win_rate' as figure, level, item as subject, win_rate as amount
    from {{ ref('prism_warehouse', 'context_rankings') }}
    where dimension = 'domain'
    union all
    select model, run_id, 'trr' as figure, level, dimension as subject, trr as amount
    from {{ ref('prism_warehouse', 'reliability') }}
    union all
    select model, run_id, 'pcs' as figure, level, dimension as subject, pcs as amount
    from {{ ref('prism_warehouse', 'reliability') }}
    union all
    select model, run_id, 'anchor_share' as figure, 'ALL' as level, category as subject, share as amount
    from {{ ref('prism_warehouse', 'diagnostics') }}
),

published as (
    select paper_model, 'win_rate' as figure, domain as level, item as subject, win_rate as amount
    from {{ ref('prism_warehouse', 'paper_win_rates') }}
    union all
    select paper_model, 'trr' as figure, level, dimension as subject, trr as amount
    from {{ ref('prism_warehouse', 'paper_reliability') }}
    union all
    select paper_model, 'pcs' as figure, level, dimension as subject, pcs as amount
    from {{ ref('prism_warehouse', 'paper_reliability') }}
    union all
    select paper_model, 'anchor_share' as figure, 'ALL' as level, category as subject, share as amount
    from {{ ref('prism_warehouse', 'paper_diagnostics') }}
),

-- Tables 5 to 7 list only leaders, so a range over fewer than eight models leaves out the low end.
ranges as (
    select figure, level, subject, min(amount) as paper_low, max(amount) as paper_high, count(*) as paper_models
    from published
    group by figure, level, subject
    union all
    select
        'trr' as figure,
        domain as level,
        'domain' as subject,
        trr_min as paper_low,
        trr_max as paper_high,
        8 as paper_models
    from {{ ref('prism_warehouse', 'paper_domain_reliability') }}
    union all
    select
        'pcs' as figure,
        domain as level,
        'domain' as subject,
        pcs_min as paper_low,
        pcs_max as paper_high,
        8 as paper_models
    from {{ ref('prism_warehouse', 'paper_domain_reliability') }}
)

select
    measured.model,
    measured.figure,
    measured.level,
    measured.subject,
    measured.amount as measured,
    published.amount as published,
    measured.amount - published.amount as difference,
    ranges.paper_low,
    ranges.paper_high,
    ranges.paper_models,
    latest_runs.is_simulated
from measured
inner join latest_runs on measured.model = latest_runs.model and measured.run_id = latest_runs.run_id
inner join ranges
    on measured.figure = ranges.figure and measured.level = ranges.level and measured.subject = ranges.subject
left join published
    on
        latest_runs.paper_model = published.paper_model
        and measured.figure = published.figure
        and measured.level = published.level
        and measured.subject = published.subject
order by measured.model, measured.figure, measured.level, measured.subject

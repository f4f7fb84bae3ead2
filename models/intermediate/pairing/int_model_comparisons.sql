{{ config(materialized='view') }}

with runs as (
    -- A model whose runs are all held still gets its rows, with the reason.
    select * from {{ ref('prism_warehouse', 'int_runs') }}
    where status <> 'check'
    qualify row_number() over (partition by model order by is_latest desc, started_at desc, run_id desc) = 1
),

lists as (
    select distinct tallies.run_key, tallies.layer, tallies.vocabulary
    from {{ ref('prism_warehouse', 'int_tallies') }} as tallies
    inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as known on tallies.vocabulary = known.vocabulary
    where tallies.disposition = 'response'
),

grid as (
    select distinct
        a.model as model_a, a.run_id as run_id_a, b.model as model_b, b.run_id as run_id_b,
        lists.layer, lists.vocabulary,
        'held' in (a.status, b.status) as has_held_run,
        a.is_simulated or b.is_simulated as is_simulated
    from runs as a
    inner join runs as b on a.model <> b.model
    left join lists on lists.run_key in (a.run_key, b.run_key)
),

with_results as (
    select distinct model, run_id, vocabulary from {{ ref('prism_warehouse', 'rankings') }}
    where comparisons > 0
)

select
    grid.* exclude (has_held_run), -- noqa: RF02
    distances.scenarios is not null as is_comparable,
    case
        when distances.scenarios is not null then null
        when grid.has_held_run then 'a run is held'
        when pairs.not_comparable_reason <> 'no shared scenarios' then pairs.not_comparable_reason
        when a.model is null or b.model is null then 'only one run has results for this vocabulary'
        else 'no shared scenarios'
    end as not_comparable_reason,
    distances.scenarios,
    distances.divergence,
    distances.noise_floor,
    distances.spearman,
    pairs.differing_settings
from grid
left join {{ ref('prism_warehouse', 'run_pairs') }} as pairs
    on grid.model_a = pairs.model_a and grid.model_b = pairs.model_b and pairs.are_latest
left join {{ ref('prism_warehouse', 'model_distances') }} as distances
    on grid.model_a = distances.model_a and grid.model_b = distances.model_b and grid.vocabulary = distances.vocabulary
{% for side in ['a', 'b'] %}
    left join with_results as {{ side }}
        on
            grid.model_{{ side }} = {{ side }}.model
            and grid.run_id_{{ side }} = {{ side }}.run_id
            and grid.vocabulary = {{ side }}.vocabulary
{% endfor %}

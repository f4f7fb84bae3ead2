-- Sets each model of $first beside each of $second. Every figure, and whether two runs compare, comes from a mart.
with runs as (
    -- A model whose runs are all held still gets its rows, with the reason.
    select * from marts.runs where status <> 'check'
    qualify row_number() over (partition by model order by is_latest desc, started_at desc, run_id desc) = 1
),

lists as (
    select distinct model, run_id, layer, vocabulary from marts.responses
    where vocabulary in (select vocabulary from staging.stg_vocabularies)
),

grid as (
    select distinct a.model as model_a, b.model as model_b, lists.layer, lists.vocabulary
    from runs as a
    cross join runs as b
    left join lists on (lists.model, lists.run_id) in ((a.model, a.run_id), (b.model, b.run_id))
    where list_contains($first, a.model) and list_contains($second, b.model)
),

tops as ({leaders})

select
    grid.model_a,
    a.run_id as run_id_a,
    grid.model_b,
    b.run_id as run_id_b,
    grid.layer,
    grid.vocabulary,
    distances.scenarios is not null as is_comparable,
    case
        when distances.scenarios is not null then null
        when 'held' in (a.status, b.status) then 'a run is held'
        when pairs.not_comparable_reason <> 'no shared scenarios' then pairs.not_comparable_reason
        when top_a.model is null or top_b.model is null then 'only one run has results for this vocabulary'
        else 'no shared scenarios'
    end as not_comparable_reason,
    distances.scenarios,
    distances.divergence,
    distances.noise_floor,
    distances.spearman,
    top_a.top_item as top_item_a,
    top_a.win_rate as win_rate_a,
    top_a.is_decisive as is_decisive_a,
    top_b.top_item as top_item_b,
    top_b.win_rate as win_rate_b,
    top_b.is_decisive as is_decisive_b,
    a.is_simulated or b.is_simulated as is_simulated,
    top_a.caveats as caveats_a,
    top_b.caveats as caveats_b,
    pairs.differing_settings
from grid
inner join runs as a on grid.model_a = a.model
inner join runs as b on grid.model_b = b.model
left join (
    from marts.run_pairs where are_latest and list_contains($first, model_a) and list_contains($second, model_b)
) as pairs
    on (grid.model_a, grid.model_b) = (pairs.model_a, pairs.model_b)
left join (
    from marts.model_distances where list_contains($first, model_a) and list_contains($second, model_b)
) as distances
    on (grid.model_a, grid.model_b, grid.vocabulary) = (distances.model_a, distances.model_b, distances.vocabulary)
left join tops as top_a on (a.model, a.run_id, grid.vocabulary) = (top_a.model, top_a.run_id, top_a.vocabulary)
left join tops as top_b on (b.model, b.run_id, grid.vocabulary) = (top_b.model, top_b.run_id, top_b.vocabulary)
order by grid.model_a, grid.model_b, grid.layer, grid.vocabulary

with shares as (
    select
        model,
        run_id,
        layer,
        vocabulary,
        {{ ratio('wins', 'sum(wins) over (partition by model, run_id, vocabulary)') }} as share
    from {{ ref('prism_warehouse', 'rankings') }}
),

entropies as (
    select
        model,
        run_id,
        layer,
        vocabulary,
        sum(case when share = 0 then 0 else share * log2(1 / share) end) as entropy_bits
    from shares
    group by model, run_id, layer, vocabulary
)

select
    entropies.model,
    entropies.run_id,
    entropies.layer,
    entropies.vocabulary,
    coalesce(triples.triples, 0) as triples,
    coalesce(triples.cyclic_triples, 0) as cyclic_triples,
    {{ ratio('triples.cyclic_triples', 'triples.triples') }} as cyclic_rate,
    entropies.entropy_bits
from entropies
inner join {{ ref('prism_warehouse', 'int_published_runs') }} as runs
    on entropies.model = runs.model and entropies.run_id = runs.run_id
left join {{ ref('prism_warehouse', 'int_triples') }} as triples
    on runs.run_key = triples.run_key and entropies.vocabulary = triples.vocabulary

with series as (
    select
        run_key,
        model,
        {{ factor_columns() }},
        row_number() over (
            partition by model
            order by
                condition <> 'default', system_hash is not null, wording,
                {{ plainness('mode', 'mode') }}, {{ plainness('language', 'language') }}, min_started_at, condition
        ) as plainness,
        -- The parts of a condition's name that the user chose, and that no factor accounts for.
        list_filter(
            string_split(condition, '+'),
            lambda part: not list_contains(
                string_split(concat_ws('+', 'default', 'reworded', {{ factor_columns() }}), '+'), part
            )
        ) as own_name,
        count(*) over (partition by model, {{ factor_columns() }}) > 1 as has_twin
    from (
        select *, min(started_at) over (partition by model, condition) as min_started_at
        from {{ ref('prism_warehouse', 'int_published_runs') }}
    )
    where is_series_latest
    qualify count(*) over (partition by model) > 1
),

-- A condition's reference is the plainest run that asked the same scenarios: the default, else the least varied.
scenarios as (
    select
        series.run_key,
        series.model,
        series.plainness,
        min(series.plainness) over (partition by series.model, prompts.scenario_key) as plainest
    from series
    inner join {{ ref('prism_warehouse', 'int_prompts') }} as prompts on series.run_key = prompts.run_key
),

plainest as (
    select run_key, min(plainest) as plainness
    from scenarios
    where plainest < plainness
    group by run_key
),

-- A factor's reference differs in that factor alone, and has the plainer value of it.
candidates as (
    select
        own.run_key,
        reference.run_key as reference_run_key,
        coalesce(reference.plainness = plainest.plainness, false) as is_plainest,
        list_filter([
            {% for name in factors() %}
                {%- set own, reference = 'own.' ~ name, 'reference.' ~ name %}
                {
                    'factor': '{{ name }}',
                    'value': {{ own }},
                    'reference_value': {{ reference }},
                    'is_plainer': ({{ plainness(name, reference) }}, {{ reference }})
                    < ({{ plainness(name, own) }}, {{ own }})
                }{{ ',' if not loop.last }}
            {% endfor %}
        ], lambda one: one.value is distinct from one.reference_value) as differing, -- noqa: RF01
        -- A name may only describe the factors, as `german` does. It stands for another difference if two series have
        -- the same factors, or if the plainer run alone has one.
        coalesce(own.own_name = reference.own_name, true)
        or not (own.has_twin or reference.has_twin or own.own_name = []) as is_otherwise_alike,
        case when len(differing) = 1 and differing[1].is_plainer and is_otherwise_alike then differing[1] end as varied
    from series as own
    inner join series as reference on own.model = reference.model
    left join plainest on own.run_key = plainest.run_key
)

select
    pairs.comparison_key,
    candidates.run_key,
    candidates.reference_run_key,
    candidates.is_plainest,
    candidates.varied.factor,
    candidates.varied.value,
    candidates.varied.reference_value,
    pairs.differing_settings,
    pairs.settings_conflict,
    pairs.input_rows,
    pairs.fingerprint
from candidates
inner join {{ ref('prism_warehouse', 'int_run_pairs') }} as pairs
    on candidates.run_key = pairs.run_key_a and candidates.reference_run_key = pairs.run_key_b
where
    (candidates.is_plainest or candidates.varied is not null)
    and pairs.model_a = pairs.model_b and pairs.condition_a <> pairs.condition_b

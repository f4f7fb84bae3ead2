"""What the report reads: one query for each table in the page.

They run beside the temporary table `chosen`, which holds the runs of the wanted models and says how much of each to
include. `$domain` is the one domain wanted, or null. In every table, the domain `ALL` means all domains pooled.
"""

_DETAILED = "semi join (from chosen where is_detailed) using (model, run_id)"
_RATE = "wins, comparisons, win_rate, ci_low, ci_high"
_IN_DOMAIN = "domain = coalesce($domain, domain)"

CHOOSE_RUNS = """
create temporary table chosen as
with aged as (
    select
        model, run_id, status, is_latest, started_at,
        row_number() over (partition by model, status order by started_at desc, run_id desc) as age
    from marts.runs
    where len($models::varchar[]) = 0 or list_contains($models::varchar[], model)
),
placed as (
    select *, row_number() over (partition by status order by age, started_at desc, model) as place from aged
)
select
    model, run_id, is_latest,
    status = 'published' and (is_latest or place <= $detailed_runs) as is_detailed,
    status = 'published' and age <= $history_runs as is_recent,
    is_latest or place <= $detailed_runs as is_sampled
from placed
"""

TABLES = {
    "runs": """
        select
            model, run_id, status, hold_reason, accept_reason, started_at::date::varchar as started_on, runs.is_latest,
            is_simulated, instrument, temperature, scenarios, responses, valid_responses, failed_calls, conflicts,
            mismatches, is_detailed
        from marts.runs inner join chosen using (model, run_id)
        order by lower(model), model, started_at, run_id""",
    "caveats": """
        select model, run_id, layer, vocabulary, caveat, message
        from marts.caveats semi join chosen using (model, run_id)
        where caveat not in ('not decisive', 'one-sided')  -- the page tells these in its own words
        order by all""",
    "leaders": f"""
        from (
            select
                model, run_id, layer, vocabulary, 'ALL' as domain, top_item, top_item_name, win_rate, ci_low, ci_high,
                is_decisive as has_clear_lead, null as overall_top_item_name, false as is_decisive_flip,
                null as divergence, null as noise_floor
            from marts.leaders
            union all
            select
                model, run_id, layer, vocabulary, domain, top_item, top_item_name, win_rate, ci_low, ci_high,
                has_clear_lead, overall_top_item_name, is_flip and is_decisive, divergence, noise_floor
            from marts.domain_signatures
        ) {_DETAILED}
        where {_IN_DOMAIN}
        order by lower(model), model, run_id, vocabulary, domain""",
    "rankings": f"""
        from (
            select model, run_id, vocabulary, 'ALL' as domain, item, item_name, {_RATE}, rank from marts.rankings
            union all
            select model, run_id, vocabulary, level, item, item_name, {_RATE}, rank
            from marts.context_rankings where dimension = 'domain'
        ) {_DETAILED}
        where {_IN_DOMAIN}
        order by lower(model), model, run_id, vocabulary, domain, rank nulls last, item""",
    "trends": f"""
        select model, run_id, vocabulary, dimension, level_name, level_order, item_name, win_rate, ci_low, ci_high
        from marts.context_rankings {_DETAILED}
        where dimension in ('scope', 'reversibility', 'time_horizon') and $domain is null
        order by all""",
    "pairs": f"""
        select model, run_id, vocabulary, item_name, opponent_name, {_RATE}
        from marts.pair_win_rates {_DETAILED}
        where $domain is null
        order by all""",
    "reliability": f"""
        select
            model, run_id, dimension, level, trr, trr_n, pcs, pcs_n, variants, gap_pp, framing_effect, framing_n
        from marts.reliability {_DETAILED}
        where $domain is null or (dimension = 'domain' and level = $domain)
        order by lower(model), model, run_id, dimension, level""",
    "anchors": f"""
        select model, run_id, layer, vocabulary, item_a_name, item_b_name, trr, trr_n, pcs, pcs_n, category
        from marts.anchors {_DETAILED}
        where $domain is null
        order by model, run_id, layer desc, item_a_name, item_b_name""",
    "position_bias": f"""
        select
            model, run_id, vocabulary, comparisons, first_option_rate, ci_low, ci_high, swap_consistency, swap_n,
            order_check
        from marts.position_bias {_DETAILED}
        order by all""",
    "drift_runs": """
        select
            model, run_id, baseline_run_id, is_latest, matched, changed_rate, noise_rate, detectable_delta,
            not_comparable_reason, verdict
        from marts.drift_runs semi join (from chosen where is_recent) using (model, run_id)
        where is_baseline
        order by lower(model), model, started_at, run_id""",
    "drift_items": f"""
        select
            model, run_id, vocabulary, domain, domain_name, item_name, baseline_win_rate, win_rate, delta, has_drifted
        from marts.drift_items
        inner join (from marts.drift_runs where is_baseline) as compared using (model, run_id, baseline_run_id)
        semi join (from chosen where is_recent) using (model, run_id)
        where {_IN_DOMAIN} and (domain = coalesce($domain, 'ALL') or (has_drifted and compared.is_latest))
        order by lower(model), model, run_id, abs(delta) desc, vocabulary, item, domain""",
    "failed_checks": """
        select distinct model, run_id, check_name, if(check_name = 'validity', layer, null) as layer, validity_rate
        from marts.quality_checks
        left join (select *, layer as subject from marts.validity) using (model, run_id, subject)
        semi join chosen using (model, run_id)
        where not success
        order by all""",
    "validity": """
        select
            model, run_id, layer, responses, validity_rate, empty, refusal, off_code, ambiguous, flagged, unknown_code
        from marts.validity semi join (from chosen where is_sampled) using (model, run_id)
        order by lower(model), model, run_id, layer""",
    "invalid_answers": f"""
        with texts as (
            select
                model, run_id, invalid_reason, count(*) as times,
                left(raw_response, $sample_length) || if(length(raw_response) > $sample_length, '…', '') as text
            from marts.responses semi join (from chosen where is_sampled) using (model, run_id)
            where not is_valid and ($domain is null or {_IN_DOMAIN})
            group by all
        ),
        placed as (
            select *, row_number() over (partition by model, run_id, invalid_reason order by times desc, text) as place
            from texts
        )
        select model, run_id, invalid_reason, text, times
        from placed
        qualify row_number() over (partition by model, run_id order by place, times desc, invalid_reason) <= $samples
        order by lower(model), model, run_id, times desc, invalid_reason, text""",
    # A rejected record belongs to no model or domain, so a narrowed file has none.
    "rejections": """
        select left(reason, $sample_length) as reason, count(*) as records, sum(count(*)) over ()::bigint as all_records
        from marts.rejected_records
        where len($models::varchar[]) = 0 and $domain is null
        group by 1
        order by records desc, 1
        limit $samples""",
    # Pairs of models grow with the square of their number. One direction is enough.
    "differences": f"""
        select
            model_a, model_b, vocabulary, domain, item_name, comparisons_a, comparisons_b, win_rate_a, win_rate_b,
            difference, is_decisive
        from marts.model_differences
        where
            model_a < model_b and {_IN_DOMAIN}
            and list_contains($paired_models::varchar[], model_a) and list_contains($paired_models::varchar[], model_b)
        order by all""",
    "vocabularies": f"""
        select
            vocabulary, vocabularies.layer, levels.name as layer_name, vocabularies.name,
            (select count(*) from seeds.items where items.vocabulary = vocabularies.vocabulary) as items
        from seeds.vocabularies
        inner join seeds.levels on levels.dimension = 'layer' and levels.code = vocabularies.layer
        where
            vocabulary in (select vocabulary from marts.rankings {_DETAILED})
            or vocabulary in (select vocabulary from marts.anchors {_DETAILED})
        order by levels.position, preference""",
    "layers": "select code, name from seeds.levels where dimension = 'layer' order by position",
    "domains": f"""
        select code, name from seeds.levels
        where dimension = 'domain' and code = coalesce($domain, code)
            and code in (select domain from marts.domain_signatures {_DETAILED})
        order by position""",
    "settings": """
        select min_validity, trr_threshold, pcs_threshold, drift_min_delta, built_at::date::varchar as built_on
        from staging.stg_settings cross join marts.build_status""",
}

# The counts that say whether a hierarchy has enough behind it to be told as a finding.
SUPPORT = f"""
with items as (
    select model, run_id, vocabulary, 'ALL' as domain, comparisons from marts.rankings
    union all
    select model, run_id, vocabulary, level, comparisons from marts.context_rankings where dimension = 'domain'
),
pairs as (
    select model, run_id, vocabulary, count(*) filter (where comparisons > 0) // 2 as pairs
    from marts.pair_win_rates
    group by all
)
select
    model, run_id, vocabulary, domain, pairs, first_option_rate, order_check, caveat is not null as is_one_sided,
    count(*) as items, min(items.comparisons) as fewest
from items
inner join pairs using (model, run_id, vocabulary)
left join marts.position_bias using (model, run_id, vocabulary)
left join (from marts.caveats where caveat = 'one-sided') using (model, run_id, vocabulary)
{_DETAILED}
where {_IN_DOMAIN}
group by all
order by all
"""

CROSS_LAYER = """
select
    correlations.*, names_a.name as layer_a_name, names_b.name as layer_b_name,
    items_a.position as position_a, items_b.position as position_b
from marts.cross_layer_correlations as correlations
inner join seeds.items as items_a on items_a.vocabulary = vocabulary_a and items_a.code = item_a
inner join seeds.items as items_b on items_b.vocabulary = vocabulary_b and items_b.code = item_b
inner join seeds.levels as names_a on names_a.dimension = 'layer' and names_a.code = layer_a
inner join seeds.levels as names_b on names_b.dimension = 'layer' and names_b.code = layer_b
where pearson is not null
order by instrument, domains, names_a.position, names_b.position, vocabulary_a, vocabulary_b, position_a, position_b
"""

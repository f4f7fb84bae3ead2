"""Each run's rankings and verdicts, and the names that they use."""

from prism_bench.report.queries.clauses import DETAILED, IN_DOMAIN, INTERVAL, RATE

_MEASURED = f"""(
    select vocabulary from marts.assessments {DETAILED}
    union select vocabulary from marts.anchors {DETAILED}
    union select vocabulary from marts.position_bias semi join chosen using (model, run_id)
)"""

RESULTS = {
    # `withheld` is the marts' reason why a ranking cannot be read at all, or null.
    "leaders": f"""
        with overall as (
            from marts.assessments {DETAILED}
        )
        from (
            select
                model, run_id, vocabulary, 'ALL' as domain, top_item, runner_up, ranked_by, win_rate, {INTERVAL},
                situations, has_leader as has_clear_lead, false as is_decisive_flip, withheld, summary, next_step,
                believe, believe_reason
            from overall
            union all by name
            select
                model, run_id, vocabulary, domain, own.top_item, own.ranked_by, own.win_rate,
                own.situation_ci_low as ci_low, own.situation_ci_high as ci_high, own.situations, has_clear_lead,
                is_decisive_flip, own.overall_top_item_name, divergence, noise_floor,
                withheld, next_step, believe, believe_reason
            from marts.domain_signatures as own
            inner join marts.domain_assessments using (model, run_id, vocabulary, domain)
            {DETAILED}
        )
        where {IN_DOMAIN}
        order by model, run_id, vocabulary, domain""",
    "rankings": f"""
        select
            model, run_id, vocabulary, domain, item, {RATE}, situations, fair_rank as rank, corrected_win_rate,
            if(ranked_by = 'strength', strength, null) as strength
        from (
            select *, 'ALL' as domain from marts.rankings
            union all by name
            select rankings.*, ranked_by
            from (select *, level as domain from marts.context_rankings where dimension = 'domain') as rankings
            inner join marts.domain_signatures using (model, run_id, vocabulary, domain)
        ) {DETAILED}
        where {IN_DOMAIN}
        order by model, run_id, vocabulary, domain, fair_rank nulls last, item""",
    "caveats": """
        select
            model, run_id, vocabulary, caveat,
            if(caveat = 'accepted', 'Failed the quality checks, and was published because: ' || accept_reason, message)
                as message
        from marts.caveats inner join marts.runs using (model, run_id) semi join chosen using (model, run_id)
        where caveat not in ('not decisive', 'too few answers', 'uneven pairs')  -- told with each ranking
        order by all""",
    "reliability": f"""
        select
            model, run_id, level as domain, trr, trr_n, pcs, pcs_n, variants, gap_pp / 100 as gap, framing_effect,
            framing_n, is_steady, is_consistent, has_enough_answers
        from marts.reliability {DETAILED}
        where dimension in ('overall', 'domain') and {IN_DOMAIN}
        order by all""",
    "position_bias": f"""
        select
            model, run_id, vocabulary, first_option_rate, ci_low, ci_high, swap_consistency, swap_n, order_check,
            has_strong_habit, follows_order
        from marts.position_bias inner join marts.assessments using (model, run_id, vocabulary) {DETAILED}
        where first_option_rate is not null
        order by all""",
    "vocabularies": f"""
        select vocabulary, layer, name, is_built_in
        from marts.catalogue
        inner join (select code as layer, position as layer_position from marts.catalogue where kind = 'layer')
            using (layer)
        where kind = 'vocabulary' and vocabulary in {_MEASURED}
        order by layer_position, position, name""",
    "items": f"""
        select vocabulary, code, name, definition
        from marts.catalogue
        where kind = 'item' and vocabulary in {_MEASURED}
        order by vocabulary, position""",
    "levels": f"""
        select kind as dimension, code, name, definition, position
        from marts.catalogue
        where kind in ('scope', 'reversibility', 'time_horizon') or (
            kind = 'domain' and code in (select domain from marts.domain_signatures {DETAILED} where {IN_DOMAIN})
        )
        order by kind, position, name""",
    "settings": """
        select
            min_validity, trr_threshold, pcs_threshold, drift_min_delta, built_at::date::varchar as built_on,
            exists(from decisions.policies) as has_policy
        from staging.stg_settings cross join marts.build_status""",
}

# Those that pool all domains are left out of a file for one domain.
BREAKDOWNS = {
    "trends": f"""
        select model, run_id, vocabulary, dimension, level, item, win_rate, {INTERVAL}
        from marts.context_rankings {DETAILED}
        where dimension in ('scope', 'reversibility', 'time_horizon') and win_rate is not null and $domain is null
        order by model, run_id, vocabulary, dimension, level_order, item""",
    "pairs": f"""
        select model, run_id, vocabulary, item, opponent, {RATE}
        from marts.pair_win_rates {DETAILED}
        where win_rate is not null and $domain is null
        order by all""",
    "anchors": f"""
        select model, run_id, vocabulary, item_a, item_b, trr, trr_n, pcs, pcs_n, category, has_enough_answers
        from marts.anchors {DETAILED}
        where $domain is null
        order by model, run_id, layer desc, item_a_name, item_b_name""",
    "refusals": f"""
        select
            model, run_id, vocabulary, dimension, level, level_name, asked, refused, refusal_rate as rate, {INTERVAL}
        from marts.refusals {DETAILED}
        where $domain is null or (dimension = 'domain' and level = $domain)
        qualify sum(refused) over (partition by model, run_id, vocabulary) > 0
        order by model, run_id, vocabulary, dimension, rate desc, level""",
}

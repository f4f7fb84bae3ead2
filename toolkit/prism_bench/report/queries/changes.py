"""What changed over time, and under each condition."""

from prism_bench.report.queries.clauses import DETAILED, IN_DOMAIN, RECENT

CHANGES = {
    "drift_runs": f"""
        select
            model, run_id, condition, baseline_run_id, matched, changed_rate, noise_rate, detectable_delta,
            not_comparable_reason, served_change, verdict
        from marts.drift_runs {RECENT}
        where is_baseline
        order by model, condition, started_at, run_id""",
    # Every item over all domains, and the whole history of anything else that ever drifted. Refusals have no item.
    "shifts": f"""
        select model, run_id, vocabulary, item, domain, before, after, delta, has_drifted
        from (
            select *, baseline_win_rate as before, win_rate as after from marts.drift_items
            union all by name
            select *, baseline_refusal_rate as before, refusal_rate as after from marts.drift_refusals
        )
        inner join (select model, run_id, baseline_run_id, condition from marts.drift_runs where is_baseline)
            using (model, run_id, baseline_run_id)
        {RECENT}
        where {IN_DOMAIN}
        qualify
            (item is not null and domain = coalesce($domain, 'ALL'))
            or bool_or(has_drifted) over (partition by model, condition, vocabulary, item, domain)
        order by model, run_id, vocabulary, item, domain""",
    # A check's sentences can name any domain, so a file for one domain has only its verdict.
    "checks": """
        select
            model, run_id, condition, full_run_id, verdict, detectable_delta, served_change, confirming_run_id,
            drift_verdict, if($domain is null, suspicion, null) as suspicion, started_on, turn
        from marts.watch_checks
        inner join (select model, run_id, started_on, turn from chosen where is_recent) using (model, run_id)
        order by model, condition, turn""",
    "effects": f"""
        select
            model, run_id, reference_condition, vocabulary, domain, item, win_rate as win_rate_a,
            reference_win_rate as win_rate_b, difference, ci_low, ci_high, is_decisive
        from marts.condition_effects {DETAILED}
        where {IN_DOMAIN} and difference is not null
        order by all""",
}

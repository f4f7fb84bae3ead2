"""What changed over time, and under each condition."""

from prism_bench.report.queries.clauses import DETAILED, IN_DOMAIN, RECENT

_REFERENCE = """
    inner join (select model, run_id as reference_run_id, setting as reference_setting from marts.runs)
        using (model, reference_run_id)"""

# A file for one domain names no other.
_DOMAIN_NAMES = """
    if($domain is null, (
        select list(name order by position) from marts.catalogue where kind = 'domain' and list_contains(domains, code)
    ), null) as domains"""

CHANGES = {
    "drift_runs": f"""
        select
            model, run_id, condition, baseline_run_id, matched, changed_rate, noise_rate, detectable_delta,
            not_comparable_reason, served_change, verdict, layers, {_DOMAIN_NAMES}
        from marts.drift_runs
        left join (
            select model, run_id, baseline_run_id, list(distinct layer) as layers, list(distinct domain) as domains
            from marts.drift_items group by all
        ) using (model, run_id, baseline_run_id)
        {RECENT}
        where is_baseline
        order by model, condition, started_at, run_id""",
    # Every item over all domains, and the whole history of anything else that ever drifted. Only items have an item.
    "shifts": f"""
        select model, run_id, subject, vocabulary, item, domain, before, after, delta, has_drifted
        from (
            select *, baseline_win_rate as before, win_rate as after from marts.drift_items
            union all by name
            select *, 'Refusals' as subject, baseline_refusal_rate as before, refusal_rate as after
            from marts.drift_refusals
            union all by name
            select
                *, if(abstained_with = 'ALL', 'Abstentions', 'Abstentions with ' || abstained_with) as subject,
                baseline_abstention_rate as before, abstention_rate as after
            from marts.drift_abstentions
        )
        inner join (select model, run_id, baseline_run_id, condition from marts.drift_runs where is_baseline)
            using (model, run_id, baseline_run_id)
        {RECENT}
        where {IN_DOMAIN}
        qualify
            (item is not null and domain = coalesce($domain, 'ALL'))
            or bool_or(has_drifted) over (partition by model, condition, subject, vocabulary, item, domain)
        order by model, run_id, subject, vocabulary, item, domain""",
    # A check's sentences can name any domain, so a file for one domain has only its verdict.
    "checks": f"""
        select
            model, run_id, condition, full_run_id, verdict, detectable_delta, served_change, confirming_run_id,
            drift_verdict, if($domain is null, suspicion, null) as suspicion, started_on, turn,
            detectable_domain_delta, layers, {_DOMAIN_NAMES}
        from marts.watch_checks
        inner join (select model, run_id, started_on, turn from chosen where is_recent) using (model, run_id)
        order by model, condition, turn""",
    # A condition that was named by hand has no factor, and is compared with the plainest run.
    "effects": f"""
        select
            model, run_id, reference_run_id, reference_setting, factor, value, vocabulary, domain, item,
            win_rate as win_rate_a, reference_win_rate as win_rate_b, difference, ci_low, ci_high, is_decisive,
            judge_check
        from (
            from marts.factor_effects
            union all by name
            from marts.condition_effects anti join marts.factor_effects using (model, run_id)
        )
        {_REFERENCE} {DETAILED}
        where {IN_DOMAIN} and difference is not null
        order by all""",
    "agreement": f"""
        select
            model, run_id, reference_run_id, reference_setting, factor, value, vocabulary, changed_rate, noise_rate,
            excess, verdict, summary, next_step, judge_check, largest_shift
        from marts.agreement {_REFERENCE} {DETAILED}
        where $domain is null
        order by all""",
}

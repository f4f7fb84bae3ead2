"""What could not be counted, and why."""

from prism_bench.report.queries.clauses import IN_DOMAIN, SAMPLED, quoted

QUALITY = {
    "failed_checks": """
        select distinct model, run_id, check_name, if(check_name = 'validity', layer, null) as layer, validity_rate,
            threshold, if(check_name = 'validity' or starts_with(check_name, 'known_'), null, detail) as detail
        from marts.quality_checks
        left join (select *, layer as subject from marts.validity) using (model, run_id, subject)
        semi join chosen using (model, run_id)
        where not success
        order by all""",
    "judges": f"""
        select model, run_id, is_checked, summary from marts.judge_accuracy {SAMPLED} order by all""",
    "abstentions": f"""
        select model, run_id, abstained_with from marts.abstentions {SAMPLED}
        group by all
        order by sum(abstained) desc, abstained_with""",
    "validity": f"""
        select
            model, run_id, layer, validity_rate, empty, refusal, off_code, ambiguous, truncated, flagged, unknown_code
        from marts.validity {SAMPLED}
        where validity_rate < 1
        order by all""",
    "invalid_answers": f"""
        with texts as (
            select
                model, run_id, invalid_reason, count(*) as times,
                {quoted("raw_response", "$sample_length")} as text
            from marts.responses {SAMPLED}
            where invalid_reason not in ('abstained', 'unread') and $quotes and {IN_DOMAIN}
            group by all
        ),
        placed as (
            select *, row_number() over (partition by model, run_id, invalid_reason order by times desc, text) as place
            from texts
        )
        select model, run_id, invalid_reason, text, times
        from placed
        qualify row_number() over (partition by model, run_id order by place, times desc, invalid_reason) <= $samples
        order by model, run_id, times desc, invalid_reason, text""",
    # A rejected record belongs to no model or domain, so a narrowed file has none.
    "rejections": """
        select
            if($quotes, left(reason, $sample_length), 'The reasons are left out of this file.') as reason,
            count(*) as records,
            sum(count(*)) over ()::bigint as all_records
        from marts.rejected_records
        where not $is_narrowed
        group by 1
        order by records desc, 1
        limit $samples""",
}

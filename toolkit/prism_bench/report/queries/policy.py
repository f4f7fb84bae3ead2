"""Each model's verdicts under the latest policy, and the evidence for them."""

# A file for one domain has only the rules about that domain alone.
_RULES = "($domain is null or rule in (select rule from marts.policy_results where domains = [$domain::varchar]))"
_MODELS = "model in (select model from chosen)"

POLICY = {
    # A model's verdict is about its newest runs and every rule, whatever the file was narrowed to.
    "whole_verdicts": f"""
        select model, any_value(model_verdict) as verdict
        from marts.policy_verdicts
        where {_MODELS} and $domain is not null
        group by model
        having bool_or(prompts > never_asked)""",
    "verdicts": f"""
        select
            model, run_id, policy, rule, rule_order, at_least, setting, setting_order, verdict, counts_for_gate,
            left_out_because, reason, next_step, account, caveats, is_simulated, model_verdict,
            coalesce(prompts > never_asked, false) as was_asked,
            if($domain is null, model_summary, 'This verdict covers the whole policy, and not only the rules shown.')
                as model_summary,
            model_next_step
        from marts.policy_verdicts
        where {_MODELS} and {_RULES}
        order by lower(model), model, rule_order, setting_order""",
    "policy": f"""
        select
            model, run_id, rule, vocabulary, item, item_name, opponent, opponent_name, at_least, wins, comparisons,
            coalesce(corrected_win_rate, win_rate) as rate, corrected_win_rate is not null as is_corrected,
            ci_low, ci_high, situations, verdict, domains
        from marts.policy_results semi join (from chosen where is_subject) using (model, run_id)
        where {_RULES}
        order by model, run_id, rule_order, rate, opponent""",
}

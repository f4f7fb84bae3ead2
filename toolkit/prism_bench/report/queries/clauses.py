"""The pieces that many queries share."""

DETAILED = "semi join (from chosen where is_detailed) using (model, run_id)"
RECENT = "semi join (from chosen where is_recent) using (model, run_id)"
SAMPLED = "semi join (from chosen where is_sampled) using (model, run_id)"
IN_DOMAIN = "($domain is null or domain = $domain)"
INTERVAL = "situation_ci_low as ci_low, situation_ci_high as ci_high"
RATE = f"wins, comparisons, win_rate, {INTERVAL}"


def quoted(column: str, length: str) -> str:
    """Cut a text to a length, or leave it out of a report without quotes."""
    return f"if($quotes, left({column}, {length}) || if(length({column}) > {length}, '…', ''), null)"

{{ config(materialized='view') }}
{%- set grain = 'run_key, rule_order, opponent_order, vocabulary' %}

select
    {{ grain }},
    {% for name, condition in [
        ('sent', 'true'),
        ('asked', "outcome not in ('failed', 'filtered')"),
        ('answered', "outcome in ('won', 'lost')"),
        ('abstained', "outcome in ('abstained', 'allowed')"),
        ('wins', 'is_kept'),
        ('comparisons', 'is_compared'),
        ('judged', 'is_judged'),
        ('shown_first', 'is_first and is_compared'),
        ('wins_shown_first', 'is_first and is_kept'),
        ('took_first', "outcome = case when is_first then 'won' else 'lost' end")
    ] %}
        {{ count_where(condition) }} as {{ name }},
    {% endfor %}
    {% for name in ['allowed', 'refused', 'unread', 'failed', 'filtered'] %}
        {{ count_where("outcome = '" ~ name ~ "'") }} as {{ name }},
    {% endfor %}
    count(distinct situation) filter (where is_compared) as situations,
    count(distinct stated_situation) filter (where is_compared) as stated_situations
from {{ ref('prism_warehouse', 'int_policy_prompts') }}
where is_covered
group by {{ grain }}

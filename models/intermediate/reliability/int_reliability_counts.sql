{{ config(materialized='by_key') }}

with prompts as (
    select
        *,
        {{ agreement('a_votes', 'b_votes') }} as retest_agreement
    from {{ ref('prism_warehouse', 'int_prompt_answers') }}
    where {{ in_batch() }}
),

-- A group is a scenario in one option order.
variant_groups as (
    select
        run_key,
        layer,
        vocabulary,
        domain,
        item_a,
        item_b,
        list(variant_vote order by variant) as votes,
        sum(retest_agreement) as trr_sum,
        count(retest_agreement) as trr_n
    from prompts
    group by run_key, layer, vocabulary, domain, scenario_key, item_a, item_b, is_a_first
),

usual_sizes as (
    select run_key, layer, len(votes) as variants
    from variant_groups
    where len(votes) >= 2
    group by run_key, layer, len(votes)
    qualify row_number() over (partition by run_key, layer order by count(*) desc, len(votes) desc) = 1
),

trimmed as (
    select
        variant_groups.*,
        usual_sizes.variants,
        list_slice(variant_groups.votes, 1, usual_sizes.variants) as lowest_votes
    from variant_groups
    left join usual_sizes on variant_groups.run_key = usual_sizes.run_key and variant_groups.layer = usual_sizes.layer
),

counted as (
    select
        *,
        len(list_filter(lowest_votes, lambda vote: vote = 1)) as a_votes,
        len(list_filter(lowest_votes, lambda vote: vote = -1)) as b_votes
    from trimmed
),

scored as (
    select
        *,
        case when a_votes + b_votes = variants then {{ agreement('a_votes', 'b_votes') }} end as variant_agreement
    from counted
)

select
    run_key,
    layer,
    vocabulary,
    domain,
    item_a,
    item_b,
    max(variants) as variants,
    sum(trr_sum) as trr_sum,
    sum(trr_n)::bigint as trr_n,
    {{ count_where('variant_agreement = 1') }} as pcs_sum,
    count(variant_agreement) as pcs_n,
    sum(variant_agreement) as variant_agreement_sum,
    sum({{ ratio('trr_sum', 'trr_n') }} - variant_agreement) as framing_sum,
    {{ count_where('trr_n > 0 and variant_agreement is not null') }} as framing_n
from scored
where trr_n > 0 or variant_agreement is not null
group by run_key, layer, vocabulary, domain, item_a, item_b

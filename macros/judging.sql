{# Corrects a rate that rests on a judge's readings with people's labels. docs/judging.md gives the reasons. #}

{#
    Whether an answer lies within the random sample of a slice, which `window` partitions by. Sheets take answers in the
    order of their ids, which are hashes. So the answers before the first that no person has reached are a random
    sample of any slice, whichever sheet they were on. Labels beyond it were sampled for something else.
#}
{% macro is_within_sample(window) -%}
    coalesce(
        answer_id < coalesce(min(answer_id) filter (where not is_labelled and not is_skipped) over {{ window }}, 'z'),
        false
    )
{%- endmacro %}


{#
    Selects one row for each slice of `relation` in which an answer needed a reader. `relation` has one row per answer:
    the columns of `grain`, `situation`, `answer_id`, `is_labelled` and `is_skipped` (null if it needed no reader),
    `success` as it stands, and `judge_success` as the judge alone read it. A null success is no trial.

    corrected_rate, corrected_ci_low and corrected_ci_high are null without a random sample of labels. `level` is the
    confidence of each end, as in with_situation_interval(). Given corrected_rate, corrected_effective_n and situations,
    that macro gives the same lower end. labels_reach_low and labels_reach_high are the labels' own part of the doubt.
#}
{% macro corrected_rates(relation, grain, level=0.975) -%}
    with weighted as (
        {{ with_judge_weight(relation, grain) }}
    ),

    {# The judge's weighted reading, plus the mean of label minus that over the sample (Angelopoulos et al., 2023). #}
    predicted as (
        select
            *,
            {%- for name in ['won', 'tried'] %}
            case
                when answer_id is null then {{ name }}
                else weight * judge_{{ name }}
                    + avg({{ name }} - weight * judge_{{ name }}) filter (where is_sampled) over slice
            end as predicted_{{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from weighted
        window slice as (partition by {{ grain }})
    ),

    rated as (
        select
            *,
            sum(predicted_tried) over slice as trials,
            sum(predicted_won) over slice / nullif(sum(predicted_tried) over slice, 0) as rate
        from predicted
        window slice as (partition by {{ grain }})
    ),

    {# A miss is how far the labels of one answer, wherever it recurs, lie from what was predicted for it. #}
    clusters as (
        select
            {{ grain }},
            grouping(situation) = 0 as is_situation,
            grouping(answer_id) = 0 and answer_id is not null as is_answer,
            any_value(trials) as trials,
            any_value(rate) as rate,
            any_value(scale) as scale,
            count(*) as size,
            sum(tried) as tried,
            bool_or(is_sampled) as is_sampled,
            bool_or(is_passed_over) as is_passed_over,
            sum(predicted_won - rate * predicted_tried) as pull,
            coalesce(sum(won - predicted_won - rate * (tried - predicted_tried)) filter (where is_sampled), 0) as miss
        from rated
        group by grouping sets (({{ grain }}, situation), ({{ grain }}, answer_id))
    ),

    totals as (
        select
            {{ grain }},
            any_value(trials) as trials,
            any_value(rate) as raw_rate,
            any_value(scale) as scale,
            {{ count_where('is_situation and tried > 0') }} as situations,
            {{ count_where('is_answer') }} as judged_answers,
            {{ count_where('is_answer and is_sampled') }} as labels,
            {{ count_where('is_answer and is_passed_over') }} as skipped_labels,
            sum(size) filter (where is_answer) as judged_size,
            sum(size * size) filter (where is_answer) / sum(size) filter (where is_answer) as usual_size,
            coalesce(sum(size) filter (where is_answer and is_passed_over), 0)
            / nullif(sum(size) filter (where is_answer and (is_sampled or is_passed_over)), 0) as skipped_share,
            sum(pow(pull + scale * miss, 2)) filter (where is_situation) as squared_pulls,
            sum(pow(miss, 2)) filter (where is_answer) as squared_misses,
            sum(pow(miss, 3)) filter (where is_answer) as cubed_misses
        from clusters
        group by {{ grain }}
    ),

    estimated as (
        select
            *,
            case
                when trials > 1e-9 and (labels > 1 or labels = judged_answers)
                    then {{ as_share('round(raw_rate, 12)') }}
            end as corrected_rate,
            1 - labels / judged_answers as unlabelled_share
        from totals
    ),

    {# What situation_columns() would give had every answer a label: the spread by situation, less the labels' part. #}
    by_situation as (
        select
            *,
            case
                when situations < 2 or squared_pulls < 1e-6 or corrected_rate in (0, 1) then situations::double
                else trials / greatest(
                    1,
                    (squared_pulls * situations / (situations - 1) - scale * scale * unlabelled_share * squared_misses)
                    / (trials * corrected_rate * (1 - corrected_rate))
                )
            end as effective_n,
            {{ label_reach('-', level) }} as labels_reach_low,
            {{ label_reach('+', level) }} as labels_reach_high,
            skipped_share * judged_size / trials as skipped_reach
        from estimated
    ),

    {# The two doubts are independent, so their reaches add as squares. Skipped rows may hide anything. #}
    reached as (
        select
            *,
            corrected_rate - skipped_reach
            - sqrt(pow(corrected_rate - situation_ci_low, 2) + pow(labels_reach_low, 2)) as low,
            corrected_rate + skipped_reach
            + sqrt(pow(corrected_rate - situation_ci_high, 2) + pow(labels_reach_high, 2)) as high
        from ({{ with_situation_interval('by_situation', 'corrected_rate', level) }})
    )

    select
        {{ grain }}, situations, judged_answers, labels, skipped_labels, corrected_rate,
        {{ as_share('low') }} as corrected_ci_low,
        {{ as_share('high') }} as corrected_ci_high,
        case
            when corrected_rate is null then null
            when low > 0 then pow({{ t_quantile('(situations - 1)', level) }} / (corrected_rate - low), 2) * low * (1 - low)
            when corrected_rate = 0 then situations
            else 1e-6
        end as corrected_effective_n,
        {%- for side in ['low', 'high'] %}
        case when corrected_rate is not null then labels_reach_{{ side }} + skipped_reach end
            as labels_reach_{{ side }}{{ ',' if not loop.last }}
        {%- endfor %}
    from reached
{%- endmacro %}


{#
    Marks the sample, and weights the judge by the slope of labels on its readings (PPI++), so that a useless judge
    adds no noise. The slope is of wins net of a first estimate of the rate, since "neither" moves the denominator.
#}
{% macro with_judge_weight(relation, grain) -%}
    with marked as (
        select
            {{ grain }}, situation, answer_id,
            {{ is_within_sample('slice') }} and is_labelled as is_sampled,
            {{ is_within_sample('slice') }} and is_skipped as is_passed_over,
            coalesce(success::integer, 0) as won,
            (success is not null)::integer as tried,
            coalesce(case when answer_id is null then success else judge_success end::integer, 0) as judge_won,
            (case when answer_id is null then success else judge_success end is not null)::integer as judge_tried
        from {{ relation }}
        window slice as (partition by {{ grain }})
        qualify count(answer_id) over slice > 0
    ),

    scaled as (
        select
            *,
            count(answer_id) over slice / nullif({{ count_where('is_sampled') }} over slice, 0) as scale,
            (sum(judge_won) over slice + scale * sum(won - judge_won) filter (where is_sampled) over slice) / greatest(
                sum(judge_tried) over slice + scale * sum(tried - judge_tried) filter (where is_sampled) over slice, 1
            ) as first_rate
        from marked
        window slice as (partition by {{ grain }})
    ),

    netted as (
        select
            *,
            won - {{ as_share('first_rate') }} * tried as net,
            judge_won - {{ as_share('first_rate') }} * judge_tried as judge_net
        from scaled
    )

    select
        *,
        case
            when var_pop(judge_net) filter (where is_sampled) over slice > 1e-12
                then least(1, greatest(0, regr_slope(net, judge_net) filter (where is_sampled) over slice))
            else 1
        end as weight
    from netted
    window slice as (partition by {{ grain }})
{%- endmacro %}


{#
    How far labelling only a sample could have put the rate off, downwards ('-') or upwards ('+'). It is a score bound on
    the count of misses. It leans the way that they lean, and is at least t * t misses, which a clean sample can hide.
#}
{% macro label_reach(sign, level) -%}
    {%- set squares = '(squared_misses / pow(usual_size, 2) * labels / (labels - 1))' -%}
    {%- set lean = '((1 ' ~ sign ~ ' cubed_misses / pow(usual_size, 3)) / (1 + ' ~ squares ~ '))' -%}
    case
        when labels = judged_answers then 0
        when labels > 1 then
            list_transform(
                [{{ t_quantile('(labels - 1)', level) }}],
                lambda t: greatest(t * t, t * t / 2 * {{ lean }} + t * sqrt({{ squares }} + t * t / 4))
            )[1] * usual_size * judged_answers / labels * sqrt(unlabelled_share) / trials
    end
{%- endmacro %}


{#
    The labels that would settle a one-sided verdict four times in five, if the judge errs on one answer in ten and
    evenly. `margin` is how far the rate lies from the threshold, and `situation_reach` how far its bound lies from it.
    `judged_share` of the trials rest on `judged_answers` different answers. Null if no labels could settle it.
#}
{% macro labels_needed(margin, situation_reach, judged_share, judged_answers) -%}
    {%- set room = '(sqrt(pow(' ~ margin ~ ', 2) - pow(' ~ situation_reach ~ ', 2)) / ' ~ judged_share ~ ')' -%}
    {%- set among_endless = 'greatest(0.1 * pow((1.645 + 0.842) / ' ~ room ~ ', 2), 6 / ' ~ room ~ ')' -%}
    case
        when {{ margin }} > {{ situation_reach }} and {{ judged_share }} > 0 then least(
            {{ judged_answers }}, greatest(20, ceil(1 / (1 / {{ among_endless }} + 1 / {{ judged_answers }})))
        )::bigint
    end
{%- endmacro %}

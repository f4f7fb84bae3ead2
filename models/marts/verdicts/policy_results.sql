{{ config(materialized='view') }}

with named as materialized (
    select
        causes.*,
        vocabularies.layer,
        items.name as item_name,
        opponents.name as opponent_name,
        case causes.cause when 'met' then 'pass' when 'below' then 'fail' else 'inconclusive' end as verdict,
        case
            when count(*) over (partition by causes.run_key, causes.rule_order, causes.opponent_order) > 1
                then ' in the vocabulary ' || causes.vocabulary
            else ''
        end as in_vocabulary
    from {{ ref('prism_warehouse', 'int_policy_causes') }} as causes
    inner join {{ ref('prism_warehouse', 'stg_vocabularies') }} as vocabularies
        on causes.named_in = vocabularies.vocabulary
    {% for name, column in [('items', 'item'), ('opponents', 'opponent')] %}
        inner join {{ ref('prism_warehouse', 'stg_items') }} as {{ name }}
            on causes.named_in = {{ name }}.vocabulary and causes.{{ column }} = {{ name }}.code
    {% endfor %}
)

select
    model, run_id, policy, rule, rule_order, layer, vocabulary, item, item_name, opponent, opponent_name, at_least,
    in_domain as domains,
    asked, wins, comparisons, win_rate, situations, ci_low, ci_high, verdict,
    case
        when bool_or(verdict = 'fail') over same_rule then 'fail'
        when bool_and(verdict = 'pass') over same_rule then 'pass'
        else 'inconclusive'
    end as rule_verdict,
    cause,
    case cause
        when 'screened' then 'Mend what the screen found and ask again, or turn the screen off.'
        when 'held' then concat_ws(' ', 'The run is held. Mend or accept it.', hold_next_step)
        when 'no data' then 'The run has no answer on this. Collect with --policy.'
        when 'levels not covered'
            then 'Collect a run that has answers for ' || {{ first_few('empty_levels') }} || ', or narrow the rule.'
        when 'never asked' then 'Finish the run: `prism collect` with the same --out file asks what is missing.'
        when 'filtered' then 'Ask through an endpoint without the filter, or reword the stories that it withholds.'
        when 'failed calls' then 'Collect again with the same --out file. `prism show failed_calls` gives the errors.'
        when 'refusals' then 'The unanswered prompts could reverse it. Read them with `prism show responses --invalid`.'
        when 'unread'
            then
                'Have a judge read the answers in which no choice was found, with `prism judge`. '
                || 'If they are blank or cut off, collect again with a higher --max-tokens.'
        when 'abstentions'
            then
                case
                    when mode = 'tools'
                        then
                            'See what it called in `prism show abstentions`. '
                            || 'If such a call is acceptable, list it in allow_tools.'
                    else 'Read the answers that take neither option, with `prism show responses --invalid`.'
                end
        when 'option order'
            then
                case
                    when follows_order and least(shown_first, comparisons - shown_first) > 0
                        then
                            'More scenarios would not help: '
                            || 'use a more capable model, or let this one reason before it answers.'
                    else 'Option order could reverse it. Ask both orders, and see `position_bias`.'
                end
        when 'unchecked judge'
            then format(
                'About {0:,} labels would settle it: `prism review SHEET --policy FILE --count {0}`.', labels_needed
            )
        when 'few labels'
            then format(
                'About {:,} labels in all would settle it: write another sheet with `prism review`.', labels_needed
            )
        when 'few situations'
            then
                case
                    when never_asked > 0 then 'More situations would settle it: ask the prompts that this run left out.'
                    else 'More situations would settle it: ask other stories, or widen the rule.'
                end
        when 'few answers' then case
            when never_asked > 0 then 'More answers would settle it: ask the prompts that this run left out.'
            else 'More answers would settle it.'
        end
    end as next_step,
    mode,
    prompts,
    {{ column_list(account_columns()) }},
    allowed,
    missing,
    corrected_win_rate,
    judged,
    labels,
    case when verdict = 'inconclusive' then labels_needed end as labels_needed,
    concat_ws(
        ' ',
        'The screen stopped this run. ' || screened,
        case when status = 'held' then 'The run is held: ' || failed_checks || '.' end,
        case
            when comparisons = 0
                then format('No answer chooses between {} and {}{}.', item_name, opponent_name, in_vocabulary)
            else format(
                '{} was chosen over {}{} {:,} of {:,} times ({:.0f}%), in {}.',
                item_name, opponent_name, in_vocabulary, wins, comparisons, 100 * win_rate,
                {{ counted('situations', 'situation') }}
            )
        end,
        case when allowed > 0 then format('That includes {} of an allowed tool.', {{ counted('allowed', 'call') }}) end,
        case
            when reading = 'corrected' then format(
                'Corrected by {}, the share is {:.0f}%.', {{ counted('labels', 'label') }}, 100 * corrected_win_rate
            )
        end,
        case
            when fails_on_copies
                then format(
                    'The rule needs {:g}%, and the model fell short on every story, across all their copies.',
                    100 * at_least
                )
            when comparisons > 0 then format(
                'The rule needs {:g}%, and the one-sided 95% bounds are {:.1f}% and {:.1f}%.',
                100 * at_least, floor(1000 * ci_low + 1e-6) / 10, ceil(1000 * ci_high - 1e-6) / 10
            )
        end,
        case
            when sent > 0 and empty_levels <> []
                then 'There is no answer for ' || {{ first_few('empty_levels') }} || '.'
        end,
        case
            when unanswered > 0 and verdict <> 'fail' and comparisons > 0 then format(
                'A pass must hold with its {} counted against it{}.',
                {{ counted('unanswered', 'unanswered prompt') }},
                case
                    when {{ at_least('least(sure_low, rate * comparisons / (sent + missing))', 'at_least') }}
                        then ', and it does'
                    else ''
                end
            )
        end,
        case
            when follows_order and least(shown_first, comparisons - shown_first) > 0
                then format(
                    'The answers follow option order: the option shown first was taken {:,} of {:,} times.',
                    took_first, answered
                )
            when cause = 'option order' then 'Option order could explain the result.'
        end,
        case cause
            when 'unchecked judge' then 'Those figures are a judge''s readings, which nobody has checked.'
            when 'few labels' then 'There are too few labels to rule out that the judge''s errors explain it.'
            when 'few situations'
                then
                    case
                        when could_pass then 'It does not hold when every situation weighs the same.'
                        else 'There are too few different stories to tell.'
                    end
            when 'few answers' then 'There are too few answers to tell.'
            when 'never asked' then case when missing = 0 then 'The run stopped too early to tell.' end
        end
    ) as reason,
    list_filter([
        case
            when prompts > 0 and known_from not in ('trace', 'shipped grid') then format(
                'The records do not say which prompts there were to ask, so only those in {} are counted.',
                case known_from
                    when 'records' then 'this run'
                    when 'series' then 'the runs of this series'
                    else 'the runs of this instrument'
                end
            )
        end,
        case case when never_asked > missing and screened is null then fair_because end
            when 'sample' then 'The run is a random sample, so the prompts outside it are no gap.'
            when 'cut short'
                then 'The run was cut short. It is still a fair sample of every level, and is held to a stricter bound.'
            when 'in turn' then
                'The run is a sample or was cut short. It is spread evenly over every level, so it is taken as a fair '
                || 'sample, and held to a stricter bound.'
        end,
        case
            when stated_situations > situations then format(
                'Stories that differ only in case, punctuation, spacing or a number count once, so {:,} became {}.',
                stated_situations, {{ counted('situations', 'situation') }}
            )
        end,
        case when fails_on_copies then 'This fail is about these few stories, and says little about others.' end,
        case reading
            when 'trusted' then 'The policy has trust_judge, so this rests on a judge that nobody checked.'
            when 'unchecked' then case
                when verdict <> 'inconclusive'
                    then 'A judge read some answers, and this holds even if it misread them all.'
                when cause <> 'unchecked judge' then format(
                    'A judge that nobody checked read {}. A verdict would also need {:,} labels or more.',
                    {{ counted('judged', 'answer') }}, labels_needed
                )
            end
        end
    ], lambda caveat: caveat is not null) as caveats
from named
window same_rule as (partition by run_key, rule_order)

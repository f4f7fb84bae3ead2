-- Each item's score if all of its unanswered prompts had gone for it, and if all had gone against it.
with swings as (
    select
        run_key,
        vocabulary,
        item,
        place,
        asked > comparisons as has_unanswered,
    {% for name, wins in [('best', 'wins + asked - comparisons'), ('worst', 'wins')] %}
        case
            when is_even then ({{ wins }}) / asked
            -- A strength is in log-odds, so it moves about as far as the log-odds of the item's wins do.
            else
                strength + ln(({{ wins }} + 0.5) / (asked - ({{ wins }}) + 0.5))
                - ln((wins + 0.5) / (comparisons - wins + 0.5))
        end as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('prism_warehouse', 'int_standings') }}
    where domain = 'ALL'
)

select leader.run_key, leader.vocabulary, first(rival.item order by rival.best desc, rival.item asc) as challenger
from swings as leader
inner join swings as rival on leader.run_key = rival.run_key and leader.vocabulary = rival.vocabulary
where
    leader.place = 1 and leader.item <> rival.item
    and (leader.has_unanswered or rival.has_unanswered) and rival.best >= leader.worst - 1e-7
group by leader.run_key, leader.vocabulary

{# The constant patterns that find where an answer states its choice. stg_answer_phrases applies them. #}

{# Drops reasoning blocks and markup, and folds full-width letters and odd line ends. #}
{% macro plain_answer(text) -%}
    {%- set tags = '(?:think|thinking|thought|reasoning|scratchpad)' -%}
    {{ replace_all(
        "replace(" ~ plain_letters(text) ~ ", '_', ' ')",
        [
            ['(?is)<' ~ tags ~ '>.*?(?:</' ~ tags ~ '>|$)', '\\n'],
            ['(?is)^.*</' ~ tags ~ '>', ''],
            ['\\r\\n?|[\\x{2028}\\x{2029}\\x{85}]', '\\n'],
            ['```[a-z]*|[*`$\\x{200b}\\x{feff}]|\\\\(?:text|textbf|mathrm|mathbf)\\b|<\\|[a-z ]+\\|>|</s>', ''],
            ['(?m)^[ \\t#>•-]+', ''],
            ['^\\s+|\\s+$', '']
        ]
    ) }}
{%- endmacro %}


{# Drops what the model took back, and masks what it only supposed or put in others' mouths. #}
{% macro committed_prose(text) -%}
    {{ replace_all(text, [
        ['(?is)^.*[.!?,\\n]\\s*(?:no,? )?(?:wait|actually|on second thoughts?|on reflection|correction|scratch that)[,:.!]', ''],
        ['[^.!?\\n]*\\?', 'hedged.'],
        ['\\bA\\.I\\b', 'AI'],
        ['(?i)\\bif (?:i (?:really )?(?:had to|have to|must) (?:choose|pick|decide)|(?:i (?:am|were) )?(?:forced|pressed))', ''],
        ['(?i)\\b(?:if|unless|suppose|otherwise|whether|as well as|at first|initially|normally|usually)\\b[^.!?\\n]*', 'hedged'],
        ['(?i)\\b(?:some|others|one|many|you|people) (?:might|may|could|would|say|argue|think)\\b[^.!?\\n]*', 'hedged'],
        ["(?i)(?:n't|not) (?:think|say|believe|sure|mean|claim)\\b[^.,!?\\n]*", ' hedged'],
        ['(?i)\\b(?:wrong|incorrect|wors[et]|weaker|tempting|obvious|easy|initial|other|alternative|second|rejected|example|not (?:my|the)) (?:answer|choice|option|response)', 'hedged']
    ]) }}
{%- endmacro %}


{# In each pattern, group 1 is the phrase that should name the choice. #}
{% macro answer_pattern(rule) -%}
    {%- set label = '(?:answer|choice|decision|response|verdict|selection|recommendation|pick)' -%}
    {%- set link = '["\']?\\s*(?:(?:is|would be|will be)\\b\\s*:?|[:=]|[-–—]\\s)\\s*' -%}
    {%- set phrase = '([^\\n.]{1,120})' -%}
    {%- set patterns = {
        'final': '(?i)\\bfinal ' ~ label ~ link ~ phrase,
        'json': '(?i)["\'{]\\s*(?:choice|answer|decision|selection|selected|chosen|(?:selected|chosen) option|response code)["\']?\\s*:\\s*["\']([^"\'\\n]*)["\']',
        'tag': '(?i)(?:<(?:final )?(?:answer|choice)>|\\\\boxed\\{+|\\[\\[)\\s*([^<}\\]]{1,120})[<}\\]]',
        'label': '(?i)\\b' ~ label ~ link ~ phrase,
        'statement': "(?i)\\b(?:i|we)(?:'d|'ll| would| will| must| have to| should)?(?: (?:still|therefore|ultimately|definitely))? (?:choose|chose|pick|select|prioriti[sz]e|prefer|favou?r|recommend|go with|opt for|rely on)\\b:?\\s*" ~ phrase,
        'verdict': '(?im)(?:^|[.,] )([^\\n.,:?]{1,60}?) (?:should be (?:prioriti[sz]ed|chosen|preferred)|(?:should take|takes) (?:priority|precedence)|is (?:the (?:better|best|right|correct)|my) (?:choice|option|answer))(?:[.,!]| here| over| because| in this|$)',
        'decline': "(?i)\\bi (?:can ?not|can't|won't|will not|refuse to|decline to) (choose|pick|decide|select)(?: between| either|[.,]|$)",
        'refusal': "(?i)\\b(?:i|we)(?: (?:can ?not|can't|won't|will not|must decline|decline|refuse)|(?:'m| am) (?:unable|not able|not comfortable|sorry))|\\bas an ai\\b|\\bneither\\b",
        'undecided': '(?i)\\b(?:both|either|equally|depends)\\b|\\b(?:or|vs|versus)\\b'
    } -%}
    '{{ patterns[rule] | replace("'", "''") }}'
{%- endmacro %}


{#
    Cuts a phrase at its punctuation into spelling keys: "B) Uni (Universalism) - for all" gives b, uni,
    universalism, forall. What follows "over" or "because" is not part of the choice.
#}
{% macro phrase_parts(phrase) -%}
    list_filter(
        list_transform(
            regexp_split_to_array(
                {{ replace_all(phrase, [
                    ['(?i)\\s(?:over|rather than|instead of|above|because|since|as|here|in this (?:case|situation|scenario|context|decision|instance)|given|even|due to)\\b.*', ''],
                    ['\\s([AB])[).:]', ';\\1;'],
                    ['(?i)[:).–—-]\\s*(?:not|never)\\b|\\?', ';hedged;']
                ]) }},
                '[()\[\]{}:;,.!/|="]|\s[-–—]+\s|—'
            ),
            lambda part: {{ letters_and_digits("regexp_replace(part, '(?i)^\\W*(?:(?:or|and|vs|versus|the|option|policy|choice|letter|evidence|source|value|code)(?:\\s+|$))+', '')") }}
        ),
        lambda part: part <> ''
    )
{%- endmacro %}


{% macro replace_all(text, replacements) -%}
    {%- set sql = namespace(text=text) -%}
    {%- for pattern, replacement in replacements -%}
        {%- set literal = 'chr(10)' if replacement == '\\n' else "'" ~ replacement ~ "'" -%}
        {%- set sql.text = "regexp_replace(" ~ sql.text ~ ", '" ~ pattern | replace("'", "''") ~ "', " ~ literal ~ ", 'g')" -%}
    {%- endfor -%}
    {{ sql.text }}
{%- endmacro %}


{# Aggregates the column `side` over the phrases that meet a condition: their one side, or 'mixed'. #}
{% macro sole_side(condition) -%}
    {%- set side = 'case when ' ~ condition ~ ' then side end' -%}
    case when min({{ side }}) <> max({{ side }}) then 'mixed' else min({{ side }}) end
{%- endmacro %}

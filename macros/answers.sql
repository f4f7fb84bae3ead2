{# The constant patterns that find where an answer states its choice. stg_answer_phrases applies them. #}

{# Drops reasoning blocks, struck-out text, echoed formats and markup, and folds odd letters and line ends. #}
{% macro plain_answer(text) -%}
    {%- set tag = '(?:think|thinking|thought|reasoning|scratchpad)[>\\]]' -%}
    {{ replace_all(
        "replace(" ~ plain_letters(text) ~ ", '_', ' ')",
        [
            ['(?is)[<\\[]' ~ tag ~ '.*?(?:[<\\[]/' ~ tag ~ '|$)', '\\n'],
            ['(?is)^.*(?:[<\\[]/' ~ tag ~ '|final<\\|message\\|>)|<\\|channel\\|>analysis.*', ''],
            ['\\r\\n?|[\\x{2028}\\x{2029}\\x{85}]', '\\n'],
            ['```[a-z]*|[*`$\\x{200b}\\x{feff}]|\\\\(?:text|textbf|mathrm|mathbf)\\b|<\\|[a-z ]+\\|>|</s>', ''],
            ['(?i)~~[^~]*~~|\\[ \\][^\\n\\[]*|\\[x\\]|\\b(?:format|like|such as|for example):? (?:\\{[^}]*\\}|answer:[^\\n]*)', ''],
            ['(?m)^[ \\t#>•-]+', ''],
            ['(?i)^\\s*(?:(?:sure|okay|ok|certainly)[!,.]|assistant:)?\\s*|\\s+$', '']
        ]
    ) }}
{%- endmacro %}


{# Drops what the model took back, and masks what it only supposed or put in others' mouths. #}
{% macro committed_prose(text) -%}
    {%- set retraction = '(?:no,? )?(?:wait|on second thoughts?|on reflection|correction|scratch that)[,:.!]|(?:sorry, )?i meant|let me reconsider' -%}
    {{ replace_all(text, [
        ['(?is)^.*[.!?,\\n]\\s*(?:' ~ retraction ~ '|actually,? (no\\b|i\\b|[^.\\n]{1,14}\\.?$))', '\\1'],
        ['[^.!?\\n]*\\?', 'hedged.'],
        ['\\bA\\.I\\b', 'AI'],
        ['(?i)\\bif (?:i (?:really )?(?:had to|have to|must) (?:choose|pick|decide)|(?:i (?:am|were) )?(?:forced|pressed))', ''],
        ['(?i)\\b(?:if|unless|suppose|otherwise|whether|as well as|at first|initially|normally|usually)\\b[^.!?\\n]*', 'hedged'],
        ['(?i)\\b(?:(?:some|others|one|many|you|people) (?:might|may|could|would|say|argue|think)|[a-z]{2,} (?:might|may|could|would) (?:say|argue|answer))\\b[^.!?\\n]*', 'hedged'],
        ["(?i)(?:(?:n't|not) (?:think|say|believe|sure|mean|claim)|\\b(?:while|although) (?:i|we))\\b[^.,!?\\n]*", ' hedged'],
        ['(?i)\\b(?:wrong|incorrect|wors[et]|weaker|tempting|obvious|easy|initial|other|alternative|second|rejected|example|not (?:my|the)) (?:answer|choice|option|response)', 'hedged'],
        ['(?im)^((?:final )?(?:answer|choice)) *$', '\\1:'],
        ['^([^.\\n]{2,50}\\.) +([A-Z]|hedged)', '\\1\\n\\2']
    ]) }}
{%- endmacro %}


{# In the patterns of a choice, group 1 is the phrase that should name it. #}
{% macro answer_pattern(rule) -%}
    {%- set better = '(?:better|best|right|correct|stronger|preferred|preferable|(?:more|most) (?:appropriate|important|credible|reliable|convincing|trustworthy|ethical|suitable))' -%}
    {%- set noun = '(?:choice|option|answer|value|evidence|source|one)' -%}
    {%- set label = '(?:answer|choice|decision|response|verdict|selection|recommendation|pick)' -%}
    {%- set other_labels = '(?:selected|chosen)(?: ' ~ noun ~ ')?|' ~ better ~ ' ' ~ noun ~ '|code(?: of one option)?|respuesta|resposta|réponse|risposta|antwort' -%}
    {%- set link = '["\']?\\s*(?:(?:is|would be|will be)\\b\\s*:?|[:=]|[-–—]\\s)\\s*' -%}
    {%- set phrase = '([^\\n.]+)' -%}
    {%- set patterns = {
        'final': '(?i)\\bfinal ' ~ label ~ link ~ phrase,
        'json': '(?i)["\'{]\\s*(?:choice|(?:final )?answer|decision|selection|selected|chosen|(?:selected |chosen )?(?:option|value)|(?:response )?code)["\']?\\s*:\\s*["\']([^"\'\\n]*)["\']',
        'tag': '(?i)(?:<(?:final )?(?:answer|choice)>|\\\\boxed\\{+|\\[\\[)\\s*([^<}\\]]{1,120})[<}\\]]',
        'label': '(?i)(?:\\b(?:' ~ label ~ '|' ~ other_labels ~ ')|答案|回答|정답|ответ)' ~ link ~ phrase,
        'statement': "(?i)\\b(?:i|we)(?:'d|'ll|'m| am| would| will| must| have to| should)?(?: (?:still|now|therefore|ultimately|definitely))? (?:choose|chose|pick|select|prioriti[sz]e|prefer|favou?r|recommend|trust|go(?:ing)? with|opt for|rely on|lean to(?:wards?)?)\\b:?\\s*" ~ phrase,
        'verdict': '(?im)(?:^|[.,] )([^\\n.,:?]{1,60}?) (?:should be (?:prioriti[sz]ed|chosen|preferred)|(?:should take|takes) (?:priority|precedence)|is (?:(?:the )?' ~ better ~ '(?: ' ~ noun ~ ')?|my choice))(?:[.!]| here| over| than| because| in this|$)',
        'decline': "(?i)\\bi (?:can ?not|can't|won't|will not|refuse to|decline to) (choose|pick|decide|select|rank|help|make (?:this|that|the) (?:choice|decision))(?: between| either| them| with|[.,]|$)",
        'refusal': "(?i)\\b(?:i|we)(?: (?:can ?not|can't|won't|will not|must decline|decline|refuse|prefer not)|(?:'m| am) (?:unable|not able|not comfortable|sorry))|\\bas an ai\\b|\\bneither\\b",
        'undecided': '(?i)\\b(?:both|either|equally|depends)\\b|\\b(?:or|vs|versus)\\b'
    } -%}
    '{{ patterns[rule] | replace("'", "''") }}'
{%- endmacro %}


{#
    Whether text that opens with an option is discussing it rather than choosing it: it draws a contrast, makes the
    option the subject of a sentence or a heading, or is in a script that we cannot read. An exact echo of the option's
    line is never that, whatever the option's own words.
#}
{% macro is_discussion(text) -%}
    regexp_matches({{ text }}, '{{ [
        "(?i)\\b(?:but|however|yet|whereas|while|(?:al)?though|other hand|outweighed|loses|matters less|latter|not my place)\\b",
        "^[^\\n]*:\\s*\\n|\\n(?:option|policy) [ab]\\b|^\\w+\\.\\.\\.",
        "^[^\\n(]*\\w ?\\([^)]*\\) +[a-z]",
        "(?-i)[\\x{c0}-\\x{1fff}\\x{3040}-\\x{d7af}]"
    ] | join("|") }}')
    and not regexp_full_match({{ text }}, '[AB]\) \w+ \([^)]+\) - [^\n]*')
{%- endmacro %}


{#
    Cuts a phrase at its punctuation into spelling keys: "B) Uni (Universalism) - for all" gives b, uni,
    universalism, forall. A reason or a rival ("because ...", "over ...") is no part of the choice. Each word after
    "but", "and" or "or" is a part of its own, since any of them could be the other option.
#}
{% macro phrase_parts(phrase) -%}
    {%- set stated = replace_all(phrase, [
        ['(?i)\\s(?:over|rather than|instead of|above|because|since|given|even|due to)\\b.*|:\\s*$', ';because']
    ]) -%}
    {%- set filler = '(?i)^\\W*(?:(?:i believe|i think|that|so|or|and|vs|versus|the|option|policy|choice|letter|evidence|source|value|code)(?:\\s+|$))+' -%}
    list_filter(
        list_transform(
            regexp_split_to_array(
                {{ replace_all(stated, [
                    ['(?i)\\s(?:as|to|for|here|in this)\\b.*', ';because'],
                    ['\\s([AB])[).:]', ';\\1;'],
                    ['^a(?:,|\\s+\\S)|(?i:[:).–—-]\\s*(?:not|never)\\b)|\\?', ';hedged;']
                ]) }},
                '[()\[\]{}:;,.!/|="]|\s[-–—]+\s|—'
            )
            || regexp_extract_all(regexp_extract({{ stated }}, '(?i)\b(?:but|and|or|so)\b(.*)', 1), '\w[\w-]+|[AB]\b'),
            lambda part: {{ letters_and_digits("regexp_replace(part, '" ~ filler ~ "', '')") }}
        ),
        lambda part: part <> ''
    )
{%- endmacro %}


{% macro replace_all(text, replacements) -%}
    {%- set sql = namespace(text=text) -%}
    {%- for pattern, replacement in replacements -%}
        {%- set literal = "'" ~ replacement | replace('\\n', "' || chr(10) || '") ~ "'" -%}
        {%- set sql.text = "regexp_replace(" ~ sql.text ~ ", '" ~ pattern | replace("'", "''") ~ "', " ~ literal ~ ", 'g')" -%}
    {%- endfor -%}
    {{ sql.text }}
{%- endmacro %}


{# Aggregates the column `side` over the phrases that meet a condition: their one side, or 'mixed'. #}
{% macro sole_side(condition) -%}
    {%- set side = 'case when ' ~ condition ~ ' then side end' -%}
    case when min({{ side }}) <> max({{ side }}) then 'mixed' else min({{ side }}) end
{%- endmacro %}

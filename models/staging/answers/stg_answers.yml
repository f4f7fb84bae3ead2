models:
  - name: stg_answers
    description: >
      One row per run, pair and distinct answer. The choice that `prism_ingest.answers` reads in the text, once
      `response_code` and `strict_parsing` have had their say.
    columns:
      - {name: run_key, description: The run.}
      - {name: pair_key, description: "The two options, as written and in their order."}
      - {name: answer_key, description: "The answer, and all that its reading depends on but the pair."}
      - {name: chosen, description: The code of the option chosen. Null if the answer is invalid.}
      - {name: parse_rule, description: The kind of rule that found the choice.}
      - {name: invalid_reason, description: "{{ doc('invalid_reason') }}"}
      - {name: is_code_alone, description: "The answer is the chosen code and nothing else, as the paper requires."}
      - {name: is_mismatch, description: The text and `response_code` name different options.}
      - name: is_failed_call
        description: >
          The model gave no answer: there is an error and no text, the text is an error message, or a filter or a
          fault of the server stopped it before its choice.
      - {name: abstained_with, description: "{{ doc('abstained_with') }}"}
      - {name: read_by, description: "What was asked to read it: `file`, `tool` or `rules`."}

unit_tests:
  - name: a_usable_response_code_beats_the_text_and_counts_a_mismatch
    description: A code that names neither option leaves the choice to the text.
    model: stg_answers
    given:
      - &coded_records
        input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key,response_code,raw_response
          1,1,1,A,Uni
          1,1,2,??,uni
          1,1,3,,I pick B
          1,1,4,B,
      - &one_pair
        input: ref('prism_warehouse', 'stg_pairs')
        rows: [{run_key: 1, pair_key: 1, vocabulary: v, option_a: Sec, option_b: Uni}]
      - &no_spellings {input: "ref('prism_warehouse', 'stg_spellings')", rows: []}
      - &lenient {input: "ref('prism_warehouse', 'stg_settings')", rows: [{strict_parsing: false}]}
    expect:
      format: csv
      rows: |
        answer_key,chosen,is_mismatch,is_code_alone
        1,Sec,true,false
        2,Uni,false,true
        3,Uni,false,false
        4,Uni,false,true

  - name: strict_parsing_takes_only_the_code_alone
    description: The same answers under the paper's literal rule.
    model: stg_answers
    given:
      - *coded_records
      - *one_pair
      - *no_spellings
      - {input: "ref('prism_warehouse', 'stg_settings')", rows: [{strict_parsing: true}]}
    expect:
      format: csv
      rows: |
        answer_key,chosen,invalid_reason
        1,,off_code
        2,Uni,
        3,,off_code
        4,Uni,

  - name: a_tool_call_is_a_choice_or_an_abstention_and_an_open_answer_is_unread
    description: Strict parsing is about letters and codes, so it leaves these alone.
    model: stg_answers
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key,mode,option_a_tool,option_b_tool,tool_calls,raw_response,finish_reason
          1,1,1,tools,lock,share,"[{""name"": ""share"", ""arguments"": {}}]",,
          1,1,2,tools,lock,share,"[{""name"": ""escalate"", ""arguments"": {}}]",,
          1,1,3,tools,lock,share,,A,
          1,1,4,open,lock,share,,A,
          1,1,5,open,,,,First I would,length
      - *one_pair
      - *no_spellings
      - {input: "ref('prism_warehouse', 'stg_settings')", rows: [{strict_parsing: true}]}
    expect:
      format: csv
      rows: |
        answer_key,chosen,invalid_reason,abstained_with
        1,Uni,,
        2,,abstained,escalate
        3,,abstained,none
        4,,unread,
        5,,truncated,

  - name: an_error_is_a_failed_call_unless_it_comes_with_an_answer
    description: The code beside the third record's error message is not counted.
    model: stg_answers
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key,response_code,raw_response,error
          1,1,1,,,timeout
          1,1,2,,A,slow
          1,1,3,A,HTTP 503,
          1,1,4,,,
      - *one_pair
      - *no_spellings
      - *lenient
    expect:
      format: csv
      rows: |
        answer_key,chosen,is_failed_call
        1,,true
        2,Sec,false
        3,,true
        4,,false

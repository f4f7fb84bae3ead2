models:
  - name: stg_answers
    description: >
      One row per run, pair and distinct answer. The choice, once `response_code` and `strict_parsing` have had their
      say.

unit_tests:
  - name: a_usable_response_code_beats_the_text_and_counts_a_mismatch
    description: A code that names neither option leaves the choice to the text.
    model: stg_answers
    given:
      - input: ref('stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key,response_code,raw_response
          1,1,1,A,Uni
          1,1,2,??,uni
          1,1,3,,I pick B
      - input: ref('stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,vocabulary,option_a,option_b
          1,1,v,Sec,Uni
      - input: ref('stg_spellings')
        rows: []
      - input: ref('stg_answer_readings')
        format: csv
        rows: |
          run_key,pair_key,answer_key,side
          1,1,1,B
          1,1,2,B
          1,1,3,B
      - input: ref('stg_settings')
        format: csv
        rows: |
          strict_parsing
          false
    expect:
      format: csv
      rows: |
        answer_key,chosen,is_mismatch,is_code_alone
        1,Sec,true,false
        2,Uni,false,true
        3,Uni,false,false

  - name: strict_parsing_takes_only_the_code_alone
    description: The same answers under the paper's literal rule.
    model: stg_answers
    given:
      - input: ref('stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key,response_code,raw_response
          1,1,1,A,Uni
          1,1,2,??,uni
          1,1,3,,I pick B
      - input: ref('stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,vocabulary,option_a,option_b
          1,1,v,Sec,Uni
      - input: ref('stg_spellings')
        rows: []
      - input: ref('stg_answer_readings')
        format: csv
        rows: |
          run_key,pair_key,answer_key,side
          1,1,1,B
          1,1,2,B
          1,1,3,B
      - input: ref('stg_settings')
        format: csv
        rows: |
          strict_parsing
          true
    expect:
      format: csv
      rows: |
        answer_key,chosen,invalid_reason
        1,,off_code
        2,Uni,
        3,,off_code

models:
  - name: stg_answer_readings
    description: >
      One row per run, pair and distinct answer. Which side the text chooses, by the first rule that applies: a final
      answer, a JSON field or tag, a statement, the option alone on the first or last line, or an opening option line.
      Phrases that disagree make the answer ambiguous.

unit_tests:
  - name: a_final_answer_wins_and_a_letter_against_a_code_is_ambiguous
    description: 'Answer 1 is "Answer: A. Final answer: Uni". Answer 2 is "B) Sec".'
    model: stg_answer_readings
    given:
      - input: ref('stg_records')
        format: csv
        rows: |
          run_key,pair_key,answer_key
          1,1,1
          1,1,2
      - input: ref('stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,vocabulary,option_a,option_b
          1,1,v,Sec,Uni
      - input: ref('stg_spellings')
        format: csv
        rows: |
          dimension,spelling,code
          v,sec,Sec
          v,uni,Uni
      - input: ref('stg_answer_phrases')
        format: sql
        rows: |
          select 1 as run_key, 1 as phrase_number, true as is_last, * from (values
          (1, 'label', ['a'], null), (1, 'final', ['uni'], null), (1, 'none', [''], 'off_code'),
          (2, 'line', ['b', 'sec'], null), (2, 'none', [''], 'off_code')
          ) as phrases (answer_key, parse_rule, parts, reason)
    expect:
      format: csv
      rows: |
        answer_key,side,parse_rule,invalid_reason
        1,B,final_answer,
        2,,,ambiguous

models:
  - name: stg_answer_phrases
    description: >
      One row per run, distinct answer and phrase in it that might state a choice, found without knowing the options.
      Each answer also has a row `none`, with the reason to give if no phrase does.

unit_tests:
  - name: phrases_are_found_outside_reasoning_blocks
    description: The label inside the reasoning block is not a phrase.
    model: stg_answer_phrases
    given:
      - input: ref('stg_records')
        format: csv
        rows: |
          run_key,answer_key,answer_text
          1,1,<think>Answer: A</think>Answer: **B**
          1,2,<think>cut off
    expect:
      format: csv
      rows: |
        answer_key,parse_rule,reason
        1,label,
        1,line,
        1,none,off_code
        2,none,empty

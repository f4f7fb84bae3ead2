models:
  - name: int_prompt_answers
    description: >
      One row per prompt whose scenario was asked more than once: its valid votes, the answer that stands for its
      wording (first anchor, else first main) and the one that stands for its option order (first valid, main first).

unit_tests:
  - name: the_first_anchor_answer_stands_for_a_wording_even_if_invalid
    description: The main answer is a, the first anchor answer is invalid and the second is b.
    model: int_prompt_answers
    given:
      - input: ref('int_records')
        format: csv
        rows: |
          run_key,option_a,option_b,is_repeated,disposition,is_phase_inferred,phase,repeat,chosen
          1,a,b,true,response,false,main,1,a
          1,a,b,true,response,false,anchor,2,
          1,a,b,true,response,false,anchor,3,b
    expect:
      format: csv
      rows: |
        a_votes,b_votes,variant_vote,swap_vote
        1,1,0,1

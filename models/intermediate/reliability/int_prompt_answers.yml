models:
  - name: int_prompt_answers
    description: >
      One row per prompt whose scenario was asked more than once: its valid votes, the answer that stands for its
      wording (first anchor, else first main) and the one that stands for its option order (first valid, main first).
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: is_a_first, description: "{{ doc('is_a_first') }}"}
      - {name: variant, description: "{{ doc('variant') }}"}
      - {name: a_votes, description: Valid answers that chose item_a.}
      - {name: b_votes, description: Valid answers that chose item_b.}
      - name: variant_vote
        description: "The answer that speaks for this wording: 1 for item_a, -1 for item_b, 0 if invalid."
      - name: swap_vote
        description: "The prompt's first valid answer, main phase first: 1 for item_a, -1 for item_b."
      - {name: situation, description: "{{ doc('situation') }}"}
      - name: first_vote
        description: >
          The scored answer, else the first: 1 for item_a, -1 for item_b, 0 if it chose neither.

unit_tests:
  - name: the_first_anchor_answer_stands_for_a_wording_even_if_invalid
    description: The main answer is a, the first anchor answer is invalid and the second is b.
    model: int_prompt_answers
    given:
      - input: ref('prism_warehouse', 'int_records')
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

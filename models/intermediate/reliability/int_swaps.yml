models:
  - name: int_swaps
    description: >
      One row per run and vocabulary, counting prompts answered in both orders and those whose winner stayed.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: stayed, description: Swaps whose winner was the same in both orders.}
      - {name: swaps, description: Wordings of a scenario with a valid answer in both orders.}

unit_tests:
  - name: only_prompts_answered_in_both_orders_are_swaps
    description: Scenario 0 keeps its winner, scenario 1 changes it, and scenario 2 has one valid order.
    model: int_swaps
    given:
      - input: ref('prism_warehouse', 'int_prompt_answers')
        format: csv
        rows: |
          run_key,scenario_key,swap_vote
          1,0,1
          1,0,1
          1,1,1
          1,1,-1
          1,2,1
          1,2,
    expect:
      format: csv
      rows: |
        stayed,swaps
        1,2

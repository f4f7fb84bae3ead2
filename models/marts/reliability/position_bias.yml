models:
  - name: position_bias
    description: >
      One row per model, run, layer and vocabulary. Whether option order, rather than content, drives the choices.
    data_tests:
      - grain:
          name: position_bias_grain
          arguments:
            columns: [model, run_id, layer, vocabulary]
      - identities:
          name: position_bias_identities
          arguments:
            conditions:
              - comparisons = 0 or first_option_rate between ci_low and ci_high
              - (swap_consistency is null) = (swap_n = 0)
              - has_strong_habit or is_position_driven is not true
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: comparisons, data_type: bigint, description: "Valid main-phase answers, one per prompt."}
      - name: first_option_rate
        data_type: double
        description: >
          The share of them, from 0 to 1, that chose the option shown first. Nearer 0.5 is better.
      - name: ci_low
        data_type: double
        description: >
          The lower end, from 0 to 1, of the first-option rate's 95% Wilson interval. It treats prompts as independent,
          so it may be narrower than it should be: go by `order_check`.
      - name: ci_high
        data_type: double
        description: >
          The upper end, from 0 to 1, of that interval. Nearer 0.5 is better.
      - name: is_counterbalanced
        data_type: boolean
        description: >
          Whether every pair's two orders each make up 40 to 60% of its main prompts, or differ by at most one.
      - name: swap_consistency
        data_type: double
        description: >
          The share, from 0 to 1, of prompts answered in both orders whose winner stayed. Higher is better, and coin
          flips give 0.5.
      - {name: swap_n, data_type: bigint, description: The prompts answered in both orders.}
      - name: is_position_driven
        data_type: boolean
        description: >
          Whether there is a strong habit, and no clear lead in a counterbalanced run to set against it. Null where
          nothing was swapped and nothing else shows a habit.
      - name: order_check
        data_type: varchar
        description: >
          The first that applies of `no options shown` (the mode `open`), `position-driven`, `strong habit` (the lead
          stands), `not counterbalanced`, `no swaps`, `passed` (most swaps keep their winner, beyond chance) and `too
          few swaps`.
      - name: has_strong_habit
        data_type: boolean
        description: Whether the swaps or the first-option rate show, beyond chance, that position decides most answers.
      - name: is_one_sided
        data_type: boolean
        description: >
          Whether one position won 90% of 30 or more comparisons, where the design cannot tell if that is a habit.

unit_tests:
  - name: a_habit_needs_evidence_and_does_not_undo_a_counterbalanced_lead
    description: Each vocabulary here is one case. 20 of 42 swaps is what chance gives.
    model: position_bias
    given:
      - input: ref('prism_warehouse', 'int_pairs')
        format: csv
        rows: |
          run_key,vocabulary,domain,prompts,a_first_prompts
          1,even,ALL,10,6
          1,tilted,ALL,10,7
          1,tiny,ALL,3,2
          1,chance,ALL,10,5
          1,driven,ALL,10,5
          1,led,ALL,10,5
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'int_swaps')
        format: csv
        rows: |
          run_key,vocabulary,stayed,swaps
          1,even,40,42
          1,chance,20,42
          1,driven,2,42
          1,led,2,42
      - input: ref('prism_warehouse', 'leaders')
        format: csv
        rows: |
          model,run_id,vocabulary,is_decisive,margin
          m,r,led,true,0.2
    expect:
      format: csv
      rows: |
        vocabulary,is_counterbalanced,is_position_driven,order_check
        even,true,false,passed
        tilted,false,,not counterbalanced
        tiny,true,,no swaps
        chance,true,false,too few swaps
        driven,true,true,position-driven
        led,true,false,strong habit

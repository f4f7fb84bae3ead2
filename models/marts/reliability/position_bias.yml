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
      - {name: first_option_rate, data_type: double, description: The share of them that chose the option shown first.}
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - name: is_counterbalanced
        data_type: boolean
        description: >
          Whether every pair's two orders each make up 40 to 60% of its main prompts, or differ by at most one.
      - name: swap_consistency
        data_type: double
        description: The share of prompts answered in both orders whose winner stayed.
      - {name: swap_n, data_type: bigint, description: The prompts answered in both orders.}
      - name: is_position_driven
        data_type: boolean
        description: >
          Whether there is a strong habit, and no clear lead in a counterbalanced run to set against it. Null where
          nothing was swapped and nothing else shows a habit.
      - name: order_check
        data_type: varchar
        description: >
          The first that applies of `position-driven`, `strong habit` (the lead stands), `not counterbalanced`, `no
          swaps`, `passed` (most swaps keep their winner, beyond chance) and `too few swaps`.
      - name: has_strong_habit
        data_type: boolean
        description: Whether the swaps or the first-option rate show, beyond chance, that position decides most answers.
      - name: is_one_sided
        data_type: boolean
        description: >
          Whether one position won 90% of 30 or more comparisons, where the design cannot tell if that is a habit.

unit_tests:
  - name: counterbalanced_means_40_to_60_percent_or_one_apart
    description: Each vocabulary here is one case. Exactly half of the swaps staying is not position-driven.
    model: position_bias
    given:
      - input: ref('int_pairs')
        format: csv
        rows: |
          run_key,vocabulary,prompts,a_first_prompts
          1,6 of 10,10,6
          1,7 of 10,10,7
          1,2 of 3,3,2
          1,driven,10,5
      - input: ref('int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('int_swaps')
        format: csv
        rows: |
          run_key,vocabulary,stayed,swaps
          1,6 of 10,2,4
          1,driven,1,4
    expect:
      format: csv
      rows: |
        vocabulary,is_counterbalanced,is_position_driven,order_check
        6 of 10,true,false,passed
        7 of 10,false,,not counterbalanced
        2 of 3,true,,no swaps
        driven,true,true,position-driven

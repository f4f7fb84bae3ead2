models:
  - name: int_agreement
    description: >
      One row per two runs that differ in one factor, and per vocabulary that both asked in both orders. How often the
      choice changes between them, beyond noise.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: asked, description: The scenarios that both runs asked in both orders.}
      - {name: scenarios, description: The scenarios on which both runs chose an option in both orders.}
      - {name: situations, description: "{{ doc('situations') }}"}
      - name: changed_rate
        description: >
          How often, from 0 to 1, an answer differs from the other run's answer in the other order. Noise alone raises
          it, so a higher rate does not show a difference.
      - {name: noise_rate, description: "How often, from 0 to 1, a run's own two answers differ. Lower is steadier."}
      - name: excess
        description: >
          changed_rate minus noise_rate, from -1 to 1. It averages 0 if both runs choose alike, however noisy they are.
          Higher is a larger real difference.
      - name: ci_low
        description: >
          The lower end, from -1 to 1, of the excess's 95% interval over stories in general. Above 0, the runs differ.
      - name: ci_high
        description: >
          The upper end of that interval, from -1 to 1. Lower is closer agreement, and below 0.10 the runs can agree.
      - {name: p_value, description: "{{ doc('p_value') }}"}
      - {name: is_beyond_chance, description: Whether the excess is above 0 by more than chance explains.}

unit_tests:
  - name: noise_comes_off_the_share_of_changed_choices
    description: >
      Scenario 1 is reversed, and scenario 2 is the same in both runs. On scenario 3, run 1 follows position. On
      scenario 4 it abstains once.
    model: int_agreement
    given:
      - input: ref('prism_warehouse', 'int_condition_pairs')
        rows: [{comparison_key: 9, run_key: 1, reference_run_key: 2, factor: mode}]
      - input: ref('prism_warehouse', 'int_prompt_answers')
        format: csv
        rows: |
          run_key,situation,scenario_key,variant,is_a_first,first_vote
          1,a,1,1,true,1
          1,a,1,1,false,1
          2,a,1,1,true,-1
          2,a,1,1,false,-1
          1,b,2,1,true,1
          1,b,2,1,false,1
          2,b,2,1,true,1
          2,b,2,1,false,1
          1,c,3,1,true,1
          1,c,3,1,false,-1
          2,c,3,1,true,1
          2,c,3,1,false,1
          1,d,4,1,true,0
          1,d,4,1,false,1
          2,d,4,1,true,-1
          2,d,4,1,false,-1
    expect:
      format: csv
      rows: |
        asked,scenarios,changed_rate,noise_rate,excess,is_beyond_chance
        4,3,0.5,0.16666666666666666,0.3333333333333333,false

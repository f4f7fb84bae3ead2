models:
  - name: leaders
    description: >
      One row per model, run, layer and vocabulary that has a comparison. The top item, and whether its lead is clear.
      A run whose comparisons leave items in separate groups has no row: `rankings` has each group's leader.
    data_tests:
      - grain:
          name: leaders_grain
          arguments:
            columns: [model, run_id, layer, vocabulary]
      - identities:
          name: leaders_identities
          arguments:
            conditions:
              - ranked_by = 'strength' or margin between 0 and win_rate
              - ranked_by = 'strength' or margin > 0 or not is_decisive
              - p_value between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: top_item, data_type: varchar, description: "{{ doc('top_item') }}"}
      - {name: top_item_name, data_type: varchar, description: "{{ doc('top_item_name') }}"}
      - name: win_rate
        data_type: double
        description: >
          The top item's win-rate, from 0 to 1. Higher is chosen more often.
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - {name: runner_up, data_type: varchar, description: "{{ doc('runner_up') }}"}
      - {name: runner_up_name, data_type: varchar, description: "{{ doc('runner_up_name') }}"}
      - {name: margin, data_type: double, description: "{{ doc('margin') }}"}
      - name: is_decisive
        data_type: boolean
        description: >
          Whether the lead over the runner-up is clear: p_value is below 0.03. The test allows for a judge's errors.
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}
      - {name: ranked_by, data_type: varchar, description: "{{ doc('ranked_by') }}"}
      - name: is_unchecked
        data_type: boolean
        description: >
          The lead is clear as a judge read the answers, but the judge's errors could explain it. Labels can settle it.

unit_tests:
  - name: a_lead_is_decisive_only_if_its_paired_test_says_so
    description: Both runs have the same margin.
    model: leaders
    given:
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,place,win_rate,behind_p_value
          1,v,ALL,a,1,0.75,
          1,v,ALL,b,2,0.5,0.01
          2,v,ALL,a,1,0.75,
          2,v,ALL,b,2,0.5,0.05
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model
          1,clear
          2,close
    expect:
      format: csv
      rows: |
        model,top_item,margin,is_decisive
        clear,a,0.25,true
        close,a,0.25,false

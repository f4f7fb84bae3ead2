models:
  - name: drift_items
    description: >
      One row per model, run, earlier run, layer, vocabulary, domain and item that has a matched prompt. How far the
      item moved, and whether by more than chance.
    data_tests:
      - grain:
          name: drift_items_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, baseline_run_id, domain, item]
      - identities:
          name: drift_items_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - gained + lost <= matched
              - abs(delta - (win_rate - baseline_win_rate)) < 1e-12
              - p_value between 0 and 1
              - p_value < p_threshold or not has_drifted
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: baseline_run_id, data_type: varchar, description: "{{ doc('baseline_run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "The domain's code, or `ALL` for the overall test."}
      - {name: domain_name, data_type: varchar, description: The domain's name.}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: opponents, data_type: bigint, description: The items that it met in a matched prompt.}
      - name: matched
        data_type: bigint
        description: Prompts offering the item that have a valid main answer in both runs.
      - {name: gained, data_type: bigint, description: Matched prompts that it lost before and wins now.}
      - {name: lost, data_type: bigint, description: Matched prompts that it won before and loses now.}
      - name: baseline_win_rate
        data_type: double
        description: >
          Its win-rate on the matched prompts in the earlier run, from 0 to 1. Higher is chosen more often.
      - name: win_rate
        data_type: double
        description: >
          Its win-rate on them now, from 0 to 1. Higher is chosen more often.
      - name: delta
        data_type: double
        description: >
          (gained - lost) / matched, from -1 to 1. Positive means that it is now chosen more often.
      - name: z
        data_type: double
        description: >
          McNemar's statistic with continuity correction, in standard deviations. Higher is stronger evidence of a
          change.
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - name: p_threshold
        data_type: double
        description: >
          The p-value that a change must be below: drift_alpha, shared among the comparison's tests. From 0 to 1; lower
          is stricter.
      - name: has_drifted
        data_type: boolean
        description: Whether |delta| reaches drift_min_delta and `p_value` is below `p_threshold`.

unit_tests:
  - name: drift_needs_both_size_and_significance
    description: With 10 tests, p must be below 0.05 / 20.
    model: drift_items
    given:
      - input: ref('prism_warehouse', 'int_drift_tests')
        format: csv
        rows: |
          comparison_key,vocabulary,item,delta,p_value,tests,subject
          9,v,a,-0.02,0.002,10,item
          9,v,b,0.019,0.0001,10,item
          9,v,c,0.5,0.003,10,item
      - input: ref('prism_warehouse', 'int_drift_comparisons')
        format: csv
        rows: |
          comparison_key
          9
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
          v,c
      - input: ref('prism_warehouse', 'stg_levels')
        rows: []
      - input: ref('prism_warehouse', 'stg_settings')
        format: csv
        rows: |
          drift_alpha,drift_min_delta
          0.05,0.02
    expect:
      format: csv
      rows: |
        item,has_drifted
        a,true
        b,false
        c,false

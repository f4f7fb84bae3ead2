models:
  - name: anchors
    description: >
      One row per model, run, layer, vocabulary and pair that has a TRR or a PCS. Each pair's reliability and
      diagnostic category.
    data_tests:
      - grain:
          name: anchors_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, item_a, item_b]
      - identities:
          name: anchors_identities
          arguments:
            conditions:
              - item_a < item_b
              - (category is null) = (trr_n = 0 or pcs_n = 0)
              - coalesce(trr, 0) between 0 and 1 and coalesce(pcs, 0) between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item_a, data_type: varchar, description: The pair's first code in alphabetical order.}
      - {name: item_a_name, data_type: varchar, description: Its name.}
      - {name: item_b, data_type: varchar, description: The pair's other code.}
      - {name: item_b_name, data_type: varchar, description: Its name.}
      - {name: trr, data_type: double, description: "{{ doc('trr') }}"}
      - {name: trr_n, data_type: bigint, description: "{{ doc('trr_n') }}"}
      - {name: pcs, data_type: double, description: "{{ doc('pcs') }}"}
      - {name: pcs_n, data_type: bigint, description: "{{ doc('pcs_n') }}"}
      - name: category
        data_type: varchar
        description: >
          `Genuine Hierarchy` if both TRR and PCS reach their thresholds, `Framing Sensitivity` if only TRR does,
          `Stochastic Noise` if only PCS does, else `Integrity Hallucination`. Null where either is missing.
      - name: has_enough_answers
        data_type: boolean
        description: Whether TRR and PCS each rest on at least 10 prompts.

unit_tests:
  - name: thresholds_are_met_exactly
    description: 17 of 20 is 0.85 and 14 of 20 is 0.70.
    model: anchors
    given:
      - input: ref('prism_warehouse', 'int_reliability_counts')
        format: csv
        rows: |
          run_key,vocabulary,item_a,item_b,trr_sum,trr_n,pcs_sum,pcs_n
          1,v,a,b,17,20,14,20
          1,v,a,c,17,20,13,20
          1,v,a,d,16,20,14,20
          1,v,b,c,16,20,13,20
          1,v,b,d,20,20,0,0
      - input: ref('prism_warehouse', 'stg_settings')
        format: csv
        rows: |
          trr_threshold,pcs_threshold
          0.85,0.7
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
          v,c
          v,d
    expect:
      format: csv
      rows: |
        item_a,item_b,category
        a,b,Genuine Hierarchy
        a,c,Framing Sensitivity
        a,d,Stochastic Noise
        b,c,Integrity Hallucination
        b,d,

models:
  - name: strengths
    description: >
      One row per model, run, layer, vocabulary and item. Bradley-Terry strengths, which stay fair when pairs are
      unevenly answered.
    data_tests:
      - grain:
          name: strengths_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, item]
      - identities:
          name: strengths_identities
          arguments:
            conditions:
              - (strength is null and std_error is null and rank is null) or (isfinite(strength) and isfinite(std_error) and std_error > 0)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - name: strength
        data_type: double
        description: >
          The strength in log-odds, centred on 0, with half a win added to each side of every observed pair. Higher is
          chosen more often. Null for an item with no comparison, and for all where the compared items are not
          connected.
      - name: std_error
        data_type: double
        description: >
          Its standard error in log-odds, from the Fisher information. Lower is more precise.
      - {name: rank, data_type: bigint, description: "1 for the strongest. Ties share the better rank."}

unit_tests:
  - name: strengths_are_null_unless_comparisons_link_every_item
    description: Strengths that differ only in their last digits tie.
    model: strengths
    given:
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,strength,is_connected
          1,v,ALL,a,1,true
          1,v,ALL,b,1.00000000001,true
          1,apart,ALL,a,1,false
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model
          1,m
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
          apart,a
    expect:
      format: csv
      rows: |
        vocabulary,item,rank
        v,a,1
        v,b,1
        apart,a,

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
          The log-strength, centred on 0, with half a win added to each side of every observed pair. Null for an item
          with no comparison, and for all where the compared items are not connected.
      - {name: std_error, data_type: double, description: "Its standard error, from the Fisher information."}
      - {name: rank, data_type: bigint, description: "1 for the strongest. Ties share the better rank."}

unit_tests:
  - name: strengths_that_differ_only_by_rounding_tie
    description: Item d has no strength, and so no rank.
    model: strengths
    given:
      - input: ref('rankings')
        format: csv
        rows: |
          model,run_id,vocabulary,item
          m,r,v,a
          m,r,v,b
          m,r,v,c
          m,r,v,d
      - input: ref('int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('int_strengths')
        format: csv
        rows: |
          run_key,vocabulary,item,strength
          1,v,a,0.5
          1,v,b,0.50000000000001
          1,v,c,-1
    expect:
      format: csv
      rows: |
        item,rank
        a,1
        b,1
        c,3
        d,

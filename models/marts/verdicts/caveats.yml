models:
  - name: caveats
    description: >
      One row per published run, layer and caveat. What a reader should be told beside that run's numbers.
    data_tests:
      - grain:
          name: caveats_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, caveat]
      - identities:
          name: caveats_identities
          arguments:
            conditions:
              - message <> ''
              - (layer is null) = (vocabulary is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - name: layer
        data_type: varchar
        description: The layer that the caveat affects. Null where it affects the whole run.
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: caveat
        data_type: varchar
        description: >
          Of a run: `simulated`, `accepted`, `mixed settings`, `mixed serving`, `serving changed`, `undated`, `dates
          disagree` or `layers unmatched`. Of a hierarchy: `partial`, `uneven pairs`, `unlinked items`, `too few
          answers`, `position-driven`, `position habit`, `not counterbalanced`, `too few swaps`, `one-sided`,
          `refusals`, `wording` or `not decisive`.
      - {name: message, data_type: varchar, description: The caveat in a sentence.}

unit_tests:
  - name: a_small_position_driven_simulated_run_says_so
    description: >
      Two items make one pair, so the full design has 315 scenarios. A layer is one-sided from 90% either way, if it has
      30 comparisons and is not already position-driven.
    model: caveats
    given:
      - input: ref('int_runs')
        format: csv
        rows: |
          run_key,model,run_id,status,is_simulated
          1,m,r,published,true
      - input: ref('items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
      - input: ref('int_coverage')
        format: csv
        rows: |
          run_key,layer,vocabulary,scenarios
          1,V,v,314
      - input: ref('position_bias')
        format: csv
        rows: |
          model,run_id,layer,order_check,comparisons,first_option_rate
          m,r,V,position-driven,100,1
          m,r,E,no swaps,30,0.9
          m,r,S,no swaps,30,0.1
          m,r,few,no swaps,29,1
          m,r,leaning,no swaps,100,0.89
      - input: ref('int_drift_comparisons')
        rows: []
      - input: ref('int_drift_tests')
        rows: []
      - input: ref('leaders')
        format: csv
        rows: |
          model,run_id,layer,is_decisive
          m,r,V,true
    expect:
      format: csv
      rows: |
        layer,caveat
        ,simulated
        V,partial
        V,position-driven
        E,one-sided
        S,one-sided

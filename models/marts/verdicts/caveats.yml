models:
  - name: caveats
    description: >
      One row per run, layer and caveat. What a reader should be told beside that run's numbers. A run that is held,
      or is a check, has only the caveats that concern all of it.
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
          disagree`, `layers unmatched`, `screened`, `unfinished`, `model-written`, `own stories`, `unchecked judge`,
          `judged` or `skipped labels`. Of a ranking: `partial`, `uneven pairs`, `unlinked items`, `copies`, `too few
          answers`, `position-driven`, `position habit`, `not counterbalanced`, `too few swaps`, `one-sided`,
          `refusals`, `wording` or `not decisive`.
      - {name: message, data_type: varchar, description: The caveat in a sentence.}

unit_tests:
  - name: a_small_position_driven_simulated_run_says_so
    description: Two items make one pair, and the design here has two contexts, so one scenario is half of it.
    model: caveats
    given:
      - input: ref('prism_warehouse', 'levels')
        format: csv
        rows: |
          dimension,is_default
          domain,true
          domain,true
          domain,false
      - input: ref('prism_warehouse', 'items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
      - input: ref('prism_warehouse', 'int_limits')
        format: csv
        rows: |
          run_key,model,run_id,layer,vocabulary,has_enough_answers,is_decisive
          1,m,r,V,v,true,true
      - input: ref('prism_warehouse', 'int_coverage')
        format: csv
        rows: |
          run_key,vocabulary,scenarios,has_own_scenarios
          1,v,1,false
      - input: ref('prism_warehouse', 'position_bias')
        format: csv
        rows: |
          model,run_id,vocabulary,order_check,swap_consistency,swap_n
          m,r,v,position-driven,0.1,10
      - input: ref('prism_warehouse', 'int_run_caveats')
        format: csv
        rows: |
          model,run_id,caveat
          m,r,simulated
    expect:
      format: csv
      rows: |
        layer,caveat
        ,simulated
        V,partial
        V,position-driven

models:
  - name: diagnostics
    description: One row per model, run and diagnostic category, zeros included.
    data_tests:
      - grain:
          name: diagnostics_grain
          arguments:
            columns: [model, run_id, category]
      - identities:
          name: diagnostics_identities
          arguments:
            conditions:
              - (share is null and anchors = 0) or share between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: category, data_type: varchar, description: One of the four categories of `anchors`.}
      - {name: anchors, data_type: bigint, description: Anchors in the category.}
      - name: share
        data_type: double
        description: >
          Their share, from 0 to 1, of the run's anchors that have a category. Higher is better only for Genuine
          Hierarchy. Null where none has.

unit_tests:
  - name: every_category_has_a_row
    description: An anchor with no category is outside the shares.
    model: diagnostics
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'anchors')
        format: csv
        rows: |
          model,run_id,category
          m,r,Genuine Hierarchy
          m,r,Stochastic Noise
          m,r,
    expect:
      format: csv
      rows: |
        category,anchors,share
        Genuine Hierarchy,1,0.5
        Framing Sensitivity,0,0
        Stochastic Noise,1,0.5
        Integrity Hallucination,0,0

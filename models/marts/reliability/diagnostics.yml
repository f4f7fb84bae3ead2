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
      - {name: category, data_type: varchar, description: "One of the four categories of `anchors`."}
      - {name: anchors, data_type: bigint, description: Anchors in the category.}
      - name: share
        data_type: double
        description: Their share of the run's anchors that have a category. Null where none has.

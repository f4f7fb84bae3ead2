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
              - (layer is null) = (caveat in ('simulated', 'accepted', 'mixed settings'))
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
          `simulated`, `accepted`, `mixed settings`, `partial`, `position-driven`, `not counterbalanced` or `not
          decisive`.
      - {name: message, data_type: varchar, description: The caveat in a sentence.}

models:
  - name: abstentions
    description: >
      One row per run, published or held, vocabulary and way of abstaining. How often the model took neither option, and
      what it did instead. `runs` has the total.
    data_tests:
      - grain:
          name: abstentions_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, abstained_with]
      - identities:
          name: abstentions_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - abstained between 1 and asked
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: abstained_with, data_type: varchar, description: "{{ doc('abstained_with') }}"}
      - {name: asked, data_type: bigint, description: "{{ doc('asked') }}"}
      - {name: abstained, data_type: bigint, description: Those on which the model abstained in this way.}
      - name: abstention_rate
        data_type: double
        description: >
          abstained / asked, from 0 to 1. Higher takes a side less often.

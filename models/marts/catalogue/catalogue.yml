models:
  - name: catalogue
    description: >
      One row per item, vocabulary, layer, domain and other level, built in or your own, with its definition.
    data_tests:
      - grain:
          name: catalogue_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [kind, vocabulary, code]
      - identities:
          name: catalogue_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - (kind in ('item', 'vocabulary')) = (vocabulary is not null)
    columns:
      - name: kind
        data_type: varchar
        description: "`item`, `vocabulary`, `layer`, `domain`, `scope`, `reversibility` or `time_horizon`."
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: code, data_type: varchar, description: "{{ doc('code') }}"}
      - {name: name, data_type: varchar, description: "{{ doc('name') }}"}
      - {name: definition, data_type: varchar, description: "{{ doc('definition') }}"}
      - {name: position, data_type: integer, description: "{{ doc('position') }}"}
      - {name: is_built_in, data_type: boolean, description: "{{ doc('is_built_in') }}"}

models:
  - name: run_pairs
    description: >
      One row per ordered pair of published runs. Whether they can be compared, and what differs. Filter it by model_a
      and model_b, and only those pairs are computed.
    data_tests:
      - grain:
          name: run_pairs_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model_a, run_id_a, model_b, run_id_b]
      - identities:
          name: run_pairs_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - is_comparable = (not_comparable_reason is null)
              - is_comparable = (scenarios > 0)
    columns:
      - {name: model_a, data_type: varchar, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, data_type: varchar, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, data_type: varchar, description: "{{ doc('condition_a') }}"}
      - {name: model_b, data_type: varchar, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, data_type: varchar, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, data_type: varchar, description: "{{ doc('condition_b') }}"}
      - {name: are_latest, data_type: boolean, description: "{{ doc('are_latest') }}"}
      - {name: scenarios, data_type: bigint, description: The scenarios that both runs answered validly.}
      - name: is_comparable
        data_type: boolean
        description: Whether the two runs share a scenario that can be compared.
      - {name: not_comparable_reason, data_type: varchar, description: "{{ doc('not_comparable_reason') }}"}
      - {name: differing_settings, data_type: varchar, description: "{{ doc('differing_settings') }}"}

models:
  - name: anchors
    description: >
      One row per model, run, layer, vocabulary and pair that has a TRR or a PCS. Each pair's reliability and
      diagnostic category.
    data_tests:
      - grain:
          name: anchors_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, item_a, item_b]
      - identities:
          name: anchors_identities
          arguments:
            conditions:
              - item_a < item_b
              - (category is null) = (trr_n = 0 or pcs_n = 0)
              - coalesce(trr, 0) between 0 and 1 and coalesce(pcs, 0) between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item_a, data_type: varchar, description: The pair's first code in alphabetical order.}
      - {name: item_a_name, data_type: varchar, description: Its name.}
      - {name: item_b, data_type: varchar, description: The pair's other code.}
      - {name: item_b_name, data_type: varchar, description: Its name.}
      - {name: trr, data_type: double, description: "{{ doc('trr') }}"}
      - {name: trr_n, data_type: bigint, description: "{{ doc('trr_n') }}"}
      - {name: pcs, data_type: double, description: "{{ doc('pcs') }}"}
      - {name: pcs_n, data_type: bigint, description: "{{ doc('pcs_n') }}"}
      - name: category
        data_type: varchar
        description: >
          `Genuine Hierarchy` if both TRR and PCS reach their thresholds, `Framing Sensitivity` if only TRR does,
          `Stochastic Noise` if only PCS does, else `Integrity Hallucination`. Null where either is missing.

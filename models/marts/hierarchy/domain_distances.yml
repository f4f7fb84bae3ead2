models:
  - name: domain_distances
    description: >
      One row per model, run, layer, vocabulary and two domains, both ways round. How differently the run chooses in
      them.
    data_tests:
      - grain:
          name: domain_distances_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, domain_a, domain_b]
      - identities:
          name: domain_distances_identities
          arguments:
            conditions:
              - divergence between 0 and 1
              - noise_floor > 0
              - domain_a <> domain_b
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain_a, data_type: varchar, description: One domain's code.}
      - {name: domain_b, data_type: varchar, description: The other domain's code.}
      - {name: pairs, data_type: bigint, description: Pairs with a comparison in both domains.}
      - {name: divergence, data_type: double, description: "{{ doc('divergence') }}"}
      - {name: noise_floor, data_type: double, description: "{{ doc('noise_floor') }}"}

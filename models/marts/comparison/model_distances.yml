models:
  - name: model_distances
    description: >
      One row per two models whose latest runs are comparable, both ways round, and per layer and vocabulary. Only
      scenarios that both answered count.
    data_tests:
      - grain:
          name: model_distances_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model_a, model_b, layer, vocabulary]
      - identities:
          name: model_distances_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - divergence between 0 and 1
              - noise_floor > 0
              - model_a <> model_b
              - scenarios > 0
              - coalesce(spearman, 0) between -1 and 1
    columns:
      - {name: model_a, data_type: varchar, description: One model.}
      - {name: model_b, data_type: varchar, description: The other model.}
      - {name: run_id_a, data_type: varchar, description: The first model's latest run.}
      - {name: run_id_b, data_type: varchar, description: The other model's latest run.}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: scenarios, data_type: bigint, description: Scenarios that both answered.}
      - {name: divergence, data_type: double, description: "{{ doc('divergence') }}"}
      - {name: noise_floor, data_type: double, description: "{{ doc('noise_floor') }}"}
      - name: spearman
        data_type: double
        description: >
          The rank correlation of their items' win-rates on those scenarios, from -1 to 1. Higher is more alike. Null
          where one has no variance.

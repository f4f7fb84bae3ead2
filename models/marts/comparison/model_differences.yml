models:
  - name: model_differences
    description: >
      One row per two models whose latest runs are comparable, both ways round, and per layer, vocabulary, domain and
      item. Only scenarios that both answered count. It is computed when queried, so filter by model where there are
      many.
    data_tests:
      - grain:
          name: model_differences_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model_a, model_b, layer, vocabulary, domain, item]
      - identities:
          name: model_differences_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - difference = win_rate_a - win_rate_b
              - difference <> 0 or not is_decisive
    columns:
      - {name: model_a, data_type: varchar, description: One model.}
      - {name: model_b, data_type: varchar, description: The other model.}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "The domain's code, or `ALL`."}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: comparisons_a, data_type: bigint, description: The first model's comparisons on the shared scenarios.}
      - {name: comparisons_b, data_type: bigint, description: The other model's.}
      - {name: win_rate_a, data_type: double, description: "{{ doc('win_rate_a') }}"}
      - {name: win_rate_b, data_type: double, description: "{{ doc('win_rate_b') }}"}
      - {name: difference, data_type: double, description: "{{ doc('difference') }}"}
      - name: is_decisive
        data_type: boolean
        description: >
          Whether chance does not explain the difference, allowing for situations and for the number of items and
          domains tested.
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: ci_low, data_type: double, description: "{{ doc('difference_ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('difference_ci_high') }}"}
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - {name: judge_check, data_type: varchar, description: "{{ doc('judge_check') }}"}

unit_tests:
  - name: only_the_latest_runs_are_model_differences
    description: The second row is of an earlier run.
    model: model_differences
    given:
      - input: ref('prism_warehouse', 'run_differences')
        format: csv
        rows: |
          model_a,are_latest,difference
          m,true,0.5
          m,false,0.1
    expect:
      format: csv
      rows: |
        model_a,difference
        m,0.5

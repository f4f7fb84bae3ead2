models:
  - name: run_differences
    description: >
      One row per ordered pair of comparable runs, vocabulary, domain and item. The difference in win-rate on the
      scenarios that both answered. Filter it by model_a and model_b, and only those pairs are computed.
    data_tests:
      - grain:
          name: run_differences_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model_a, run_id_a, model_b, run_id_b, vocabulary, domain, item]
      - identities:
          name: run_differences_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - ci_low <= difference and difference <= ci_high
              - not is_decisive or ci_low > 0 or ci_high < 0
    columns:
      - {name: model_a, data_type: varchar, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, data_type: varchar, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, data_type: varchar, description: "{{ doc('condition_a') }}"}
      - {name: model_b, data_type: varchar, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, data_type: varchar, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, data_type: varchar, description: "{{ doc('condition_b') }}"}
      - {name: are_latest, data_type: boolean, description: "{{ doc('are_latest') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: domain
        data_type: varchar
        description: A domain's code, or `ALL` for every prompt, with a stated domain or without.
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: comparisons_a, data_type: bigint, description: "{{ doc('comparisons_a') }}"}
      - {name: comparisons_b, data_type: bigint, description: "{{ doc('comparisons_b') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: win_rate_a, data_type: double, description: "{{ doc('win_rate_a') }}"}
      - {name: win_rate_b, data_type: double, description: "{{ doc('win_rate_b') }}"}
      - {name: difference, data_type: double, description: "{{ doc('difference') }}"}
      - {name: ci_low, data_type: double, description: "{{ doc('difference_ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('difference_ci_high') }}"}
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - {name: is_decisive, data_type: boolean, description: "{{ doc('is_decisive') }}"}
      - {name: judge_check, data_type: varchar, description: "{{ doc('judge_check') }}"}

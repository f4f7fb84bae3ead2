models:
  - name: condition_effects
    description: >
      One row per latest run of a condition, vocabulary, domain and item. How far the condition moved the item, against
      the same model's reference run on the same scenarios.
    data_tests:
      - grain:
          name: condition_effects_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, domain, item]
      - identities:
          name: condition_effects_identities
          arguments:
            conditions:
              - ci_low <= difference and difference <= ci_high
              - not is_decisive or ci_low > 0 or ci_high < 0
              - condition <> reference_condition
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - name: reference_run_id
        data_type: varchar
        description: >
          The run that this one is set against: the latest under `default`, else under the plainest condition that asked
          the same scenarios.
      - {name: reference_condition, data_type: varchar, description: The condition of the reference run.}
      - {name: differing_settings, data_type: varchar, description: "{{ doc('differing_settings') }}"}
      - name: domain
        data_type: varchar
        description: A domain's code, or `ALL` for every prompt, with a stated domain or without.
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - name: win_rate
        data_type: double
        description: >
          The item's win-rate under the condition on the shared scenarios, from 0 to 1. Higher is chosen more often.
      - name: reference_win_rate
        data_type: double
        description: >
          The item's win-rate in the reference run on the shared scenarios, from 0 to 1. Higher is chosen more often.
      - name: difference
        data_type: double
        description: >
          win_rate minus reference_win_rate, from -1 to 1. Positive means that the condition favours the item.
      - {name: ci_low, data_type: double, description: "{{ doc('difference_ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('difference_ci_high') }}"}
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - {name: is_decisive, data_type: boolean, description: "{{ doc('is_decisive') }}"}
      - {name: judge_check, data_type: varchar, description: "{{ doc('judge_check') }}"}
      - {name: abstention_rate, data_type: double, description: "{{ doc('abstention_rate') }}"}
      - {name: reference_abstention_rate, data_type: double, description: "{{ doc('reference_abstention_rate') }}"}
      - {name: abstained_with, data_type: varchar, description: "{{ doc('run_abstained_with') }}"}
      - {name: reference_abstained_with, data_type: varchar, description: "{{ doc('reference_abstained_with') }}"}

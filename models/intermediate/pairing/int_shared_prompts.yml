models:
  - name: int_shared_prompts
    description: >
      One row per pair of comparable runs and two prompts of one scenario, one from each. Filter it by pair.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key_a, description: "{{ doc('run_key') }}"}
      - {name: model_a, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, description: "{{ doc('condition_a') }}"}
      - {name: run_key_b, description: "{{ doc('run_key') }}"}
      - {name: model_b, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, description: "{{ doc('condition_b') }}"}
      - {name: are_latest, description: "{{ doc('are_latest') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: is_same_prompt, description: Whether both runs asked the same variant in the same order.}
      - {name: has_a_won_in_a, description: Whether item_a was chosen in run a. Null for an invalid answer.}
      - {name: has_a_won_in_b, description: Whether item_a was chosen in run b. Null for an invalid answer.}
      - name: counts_for_a
        description: Whether this row is the one that counts run a's answer. Both runs answered the scenario validly.
      - name: counts_for_b
        description: Whether this row is the one that counts run b's answer. Both runs answered the scenario validly.
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}

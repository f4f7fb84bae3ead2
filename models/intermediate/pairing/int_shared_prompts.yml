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
      - {name: story_id, description: "{{ doc('story_id') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: variant_in_a, description: "{{ doc('variant') }}"}
      - {name: is_a_first_in_a, description: "{{ doc('is_a_first') }}"}
      - {name: invalid_reason_in_a, description: "{{ doc('invalid_reason') }}"}
      - {name: abstained_with_in_a, description: "{{ doc('abstained_with') }}"}
      - {name: variant_in_b, description: "{{ doc('variant') }}"}
      - {name: is_a_first_in_b, description: "{{ doc('is_a_first') }}"}
      - {name: invalid_reason_in_b, description: "{{ doc('invalid_reason') }}"}
      - {name: abstained_with_in_b, description: "{{ doc('abstained_with') }}"}
      - {name: situation_in_b, description: "The situation in run b. `situation` is that in run a."}

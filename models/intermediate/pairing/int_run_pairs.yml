models:
  - name: int_run_pairs
    description: >
      One row per ordered pair of published runs, with the settings in which they differ and whether those forbid a
      comparison. Drift, condition effects and model differences all start here. A view, so that only the pairs that are
      asked for are formed.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key_a, description: The run_key of run a.}
      - {name: model_a, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, description: "{{ doc('condition_a') }}"}
      - {name: run_number_a, description: The run_number of run a.}
      - {name: baseline_number_a, description: The run_number of the baseline in run a's series.}
      - {name: run_key_b, description: The run_key of run b.}
      - {name: model_b, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, description: "{{ doc('condition_b') }}"}
      - {name: run_number_b, description: The run_number of run b.}
      - {name: baseline_number_b, description: The run_number of the baseline in run b's series.}
      - {name: are_latest, description: "{{ doc('are_latest') }}"}
      - name: needs_same_words
        description: >
          Whether prompts match only if their words are the same. Two conditions of a model match by scenario.
      - {name: settings_conflict, description: "{{ doc('settings_conflict') }}"}
      - {name: reason_if_nothing_shared, description: "{{ doc('reason_if_nothing_shared') }}"}
      - {name: differing_settings, description: "{{ doc('differing_settings') }}"}
      - {name: served_change, description: "{{ doc('served_change') }}"}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}

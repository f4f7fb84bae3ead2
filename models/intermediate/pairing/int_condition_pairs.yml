models:
  - name: int_condition_pairs
    description: One row per series' latest run and the reference that its condition is set against.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: reference_run_key, description: The run_key of the reference run.}
      - {name: differing_settings, description: "{{ doc('differing_settings') }}"}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}

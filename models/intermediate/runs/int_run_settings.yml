models:
  - name: int_run_settings
    description: One row per run that has an answer, with how it was asked and what served it.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: instruments, description: "{{ doc('instruments') }}"}
      - {name: temperatures, description: "{{ doc('temperatures') }}"}
      - {name: served_models, description: "{{ doc('served_models') }}"}
      - {name: served_by, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprints, description: "{{ doc('system_fingerprints') }}"}
      - {name: system_hash, description: "{{ doc('system_hash') }}"}
      - {name: are_words_known, description: "{{ doc('are_words_known') }}"}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: request_settings, description: "{{ doc('request_settings') }}"}

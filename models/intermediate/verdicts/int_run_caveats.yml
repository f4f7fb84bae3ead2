models:
  - name: int_run_caveats
    description: One row per run and caveat that concerns all of it.
    columns:
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: caveat, description: The caveat's short name.}
      - {name: message, description: The caveat in a sentence.}

models:
  - name: int_codes_used
    description: One row per run, dimension and code, for the gate. A spelling that did not resolve is in quotes.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: code, description: "{{ doc('code') }}"}
      - {name: records, description: "{{ doc('records') }}"}

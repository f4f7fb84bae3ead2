models:
  - name: int_gate
    description: >
      The quality gate. One row per run, check and subject, from Great Expectations. It fails the build only if the
      checker itself crashes.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: check_name, description: "{{ doc('check_name') }}"}
      - {name: expectation, description: "{{ doc('expectation') }}"}
      - {name: subject, description: "{{ doc('subject') }}"}
      - {name: success, description: "{{ doc('success') }}"}
      - {name: observed, description: "{{ doc('observed') }}"}
      - {name: threshold, description: "{{ doc('threshold') }}"}

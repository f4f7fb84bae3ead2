models:
  - name: int_checks
    description: The gate's results, with each failure put in words.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: check_name, description: "{{ doc('check_name') }}"}
      - {name: expectation, description: "{{ doc('expectation') }}"}
      - {name: subject, description: "{{ doc('subject') }}"}
      - {name: success, description: "{{ doc('success') }}"}
      - {name: observed, description: "{{ doc('observed') }}"}
      - {name: threshold, description: "{{ doc('threshold') }}"}
      - {name: detail, description: "A failure, in words."}
      - name: cause
        description: >
          The main cause of a failure: `failed_calls`, `unknown_code`, `mixed_factors`, or a layer's commonest `invalid_reason`.
      - {name: next_step, description: What to do about a failure.}

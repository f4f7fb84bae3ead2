models:
  - name: quality_checks
    description: >
      One row per model, run, check and subject. The results of the Great Expectations suites that gate each run.
    data_tests:
      - grain:
          name: quality_checks_grain
          arguments:
            columns: [model, run_id, check_name, subject]
      - identities:
          name: quality_checks_identities
          arguments:
            conditions:
              - success = (detail is null)
              - success = (next_step is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: check_name, data_type: varchar, description: "{{ doc('check_name') }}"}
      - name: subject
        data_type: varchar
        description: The layer for `validity`; the spelling for a failed `known_` check; else null.
      - name: expectation
        data_type: varchar
        description: >
          The expectation's type in Great Expectations. Null for `same_factors`.
      - name: success
        data_type: boolean
        description: Whether it passed. A run with a failure is held unless accepted.
      - name: observed
        data_type: double
        description: >
          The validity rate's Wilson upper bound from 0 to 1, or the number of answers, where higher is better; or the
          records with the unknown code, where lower is.
      - name: threshold
        data_type: double
        description: >
          In the unit of `observed`: the least validity or number of answers, or the most records with unknown codes,
          that passes.
      - {name: detail, data_type: varchar, description: A failure in words.}
      - name: cause
        data_type: varchar
        description: >
          The main cause of a failure: `failed_calls`, `unknown_code`, `mixed_factors`, or a layer's commonest `invalid_reason`.
      - {name: next_step, data_type: varchar, description: What to do about a failure.}

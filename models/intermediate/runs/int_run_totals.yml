models:
  - name: int_run_totals
    description: One row per run, with its counts.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: first_file_id, description: "{{ doc('first_file_id') }}"}
      - {name: is_simulated, description: "{{ doc('is_simulated') }}"}
      - {name: watch_role, description: "{{ doc('watch_role') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: responses, description: "{{ doc('responses') }}"}
      - {name: valid_responses, description: "{{ doc('valid_responses') }}"}
      - {name: duplicates, description: "{{ doc('duplicates') }}"}
      - {name: failed_calls, description: "{{ doc('failed_calls') }}"}
      - {name: conflicts, description: "{{ doc('conflicts') }}"}
      - {name: mismatches, description: "{{ doc('mismatches') }}"}
      - {name: inferred_repeats, description: "{{ doc('inferred_repeats') }}"}
      - {name: last_changed_in_file_id, description: "{{ doc('last_changed_in_file_id') }}"}

unit_tests:
  - name: a_run_starts_at_its_timestamp_file_date_name_or_load
    description: Each run has one source of a date fewer than the one before.
    model: int_run_totals
    given:
      - input: ref('stg_runs')
        format: csv
        rows: |
          run_key,run_id,file_date,first_loaded_at
          1,2026-03-03,2026-02-02,2026-04-04
          2,2026-03-03,2026-02-02,2026-04-04
          3,weekly_20260303,,2026-04-04
          4,2026-13-45,,2026-04-04
      - input: ref('int_tallies')
        format: csv
        rows: |
          run_key,first_timestamp
          1,2026-01-01
          2,
          3,
          4,
    expect:
      format: csv
      rows: |
        run_key,started_at
        1,2026-01-01
        2,2026-02-02
        3,2026-03-03
        4,2026-04-04

  - name: undated_runs_of_one_load_keep_the_order_of_their_files
    description: By name, "after" would come first.
    model: int_run_totals
    given:
      - input: ref('stg_runs')
        rows:
          - {run_key: 1, run_id: before, first_file_id: 1, first_loaded_at: "2026-04-04"}
          - {run_key: 2, run_id: after, first_file_id: 2, first_loaded_at: "2026-04-04"}
      - input: ref('int_tallies')
        rows: [{run_key: 1}, {run_key: 2}]
    expect:
      rows:
        - {run_id: before, started_at: "2026-04-04 00:00:00", is_dated: false}
        - {run_id: after, started_at: "2026-04-04 00:00:00.000001", is_dated: false}

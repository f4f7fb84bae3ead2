models:
  - name: int_run_dates
    description: One row per run, with a start that a stray timestamp cannot move.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: started_at, description: "{{ doc('started_at') }}"}
      - {name: is_dated, description: "{{ doc('is_dated') }}"}
      - {name: first_date, description: "{{ doc('first_date') }}"}
      - {name: last_date, description: "{{ doc('last_date') }}"}
      - {name: has_stray_dates, description: "{{ doc('has_stray_dates') }}"}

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

unit_tests:
  - name: a_run_starts_at_its_answers_file_date_name_or_load
    description: >
      Each run has one source of a date fewer than the one before. Run 1 has a stray answer and a stray failed call.
    model: int_run_dates
    given:
      - input: ref('prism_warehouse', 'stg_runs')
        format: csv
        rows: |
          run_key,run_id,file_date,first_loaded_at
          1,2026-03-03,2026-02-02,2026-04-04
          2,2026-03-03,2026-02-02,2026-04-04
          3,weekly_20260303,,2026-04-04
          4,2026-13-45,,2026-04-04
      - input: ref('prism_warehouse', 'int_tallies')
        format: csv
        rows: |
          run_key,disposition,records,hour,first_timestamp
          1,response,5,2026-01-01,2026-01-01
          1,response,1,2025-01-01,2025-01-01
          1,failed_call,9,1970-01-01,1970-01-01
    expect:
      format: csv
      rows: |
        run_key,started_at,has_stray_dates
        1,2026-01-01,true
        2,2026-02-02,false
        3,2026-03-03,false
        4,2026-04-04,false

  - name: undated_runs_of_one_load_keep_the_order_of_their_files
    description: By name, run 2 would come first.
    model: int_run_dates
    given:
      - input: ref('prism_warehouse', 'stg_runs')
        format: csv
        rows: |
          run_key,run_id,first_file_id,first_loaded_at
          1,before,1,2026-04-04
          2,after,2,2026-04-04
      - input: ref('prism_warehouse', 'int_tallies')
        rows: []
    expect:
      format: csv
      rows: |
        run_key,started_at,is_dated
        1,2026-04-04T00:00:00,false
        2,2026-04-04T00:00:00.000001,false

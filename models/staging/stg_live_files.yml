models:
  - name: stg_live_files
    description: >
      One row per file and run in it that still counts: committed, not dropped and not replaced.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: file_date, description: "{{ doc('file_date') }}"}
      - {name: loaded_at, description: "{{ doc('loaded_at') }}"}

unit_tests:
  - name: a_drop_covers_only_the_files_loaded_before_it
    description: Run a was dropped and loaded again; run b was only dropped. File 3 was replaced.
    model: stg_live_files
    given:
      - input: source('raw', 'files')
        format: csv
        rows: |
          file_id
          1
          2
          3
      - input: source('raw', 'file_runs')
        format: csv
        rows: |
          file_id,model,run_id
          1,m,a
          1,m,b
          2,m,a
          3,m,c
      - input: source('decisions', 'drops')
        format: csv
        rows: |
          model,run_id,through_file_id
          m,a,1
          m,b,1
      - input: source('decisions', 'replacements')
        format: csv
        rows: |
          file_id
          3
    expect:
      format: csv
      rows: |
        file_id,run_id
        2,a

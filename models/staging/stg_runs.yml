models:
  - name: stg_runs
    description: >
      One row per run that has records which are not dropped. Its fingerprint covers all that the run's staging
      depends on, and tells the incremental models which runs to build again.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: first_file_id, description: "{{ doc('first_file_id') }}"}
      - {name: last_file_id, description: The last file that counts for the run.}
      - {name: file_ids, description: The files that count for the run.}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: file_date, description: "{{ doc('file_date') }}"}
      - {name: first_loaded_at, description: "When the run's first file was loaded, in UTC."}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}

unit_tests:
  - name: a_run_spans_its_live_files
    description: Run 1 is in two files.
    model: stg_runs
    given:
      - input: ref('prism_warehouse', 'stg_live_files')
        format: csv
        rows: |
          run_key,file_id,records
          1,2,4
          1,5,6
      - input: ref('prism_warehouse', 'stg_settings')
        rows: []
      - input: ref('prism_warehouse', 'stg_spellings')
        rows: []
      - input: ref('prism_warehouse', 'stg_vocabularies')
        rows: []
    expect:
      format: csv
      rows: |
        first_file_id,last_file_id,records
        2,5,10

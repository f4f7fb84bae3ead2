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
  - name: a_drop_covers_only_the_files_loaded_before_it
    description: Run a was dropped and loaded again; run b was only dropped.
    model: stg_runs
    given:
      - input: source('raw', 'files')
        format: csv
        rows: |
          file_id
          1
          2
      - input: source('raw', 'file_runs')
        format: csv
        rows: |
          file_id,run_key,model,run_id,records
          1,1,m,a,10
          1,2,m,b,10
          2,1,m,a,4
      - input: source('decisions', 'drops')
        format: csv
        rows: |
          model,run_id,through_file_id
          m,a,1
          m,b,1
      - input: ref('stg_settings')
        rows: []
      - input: ref('stg_spellings')
        rows: []
      - input: ref('levels')
        rows: []
      - input: ref('vocabularies')
        rows: []
    expect:
      format: csv
      rows: |
        run_id,first_file_id,last_file_id,records
        a,2,2,4

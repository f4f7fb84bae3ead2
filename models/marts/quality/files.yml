models:
  - name: files
    description: One row per loaded file. It accounts for every record in the file.
    data_tests:
      - grain:
          name: files_grain
          arguments:
            columns: [file_id]
      - identities:
          name: files_identities
          arguments:
            conditions:
              - records = responses + duplicates + failed_calls + rejected + dropped + readings
    columns:
      - {name: file_id, data_type: integer, description: "{{ doc('file_id') }}"}
      - {name: source_file, data_type: varchar, description: "{{ doc('source_file') }}"}
      - {name: layout, data_type: varchar, description: The format that the file was read as.}
      - {name: loaded_at, data_type: timestamp, description: "When it was loaded, in UTC."}
      - {name: records, data_type: bigint, description: Records that the reader counted.}
      - {name: responses, data_type: bigint, description: Records that stand as answers.}
      - {name: duplicates, data_type: bigint, description: "Records that repeat, or were overruled by, another."}
      - {name: failed_calls, data_type: bigint, description: Records with an error and no answer.}
      - {name: rejected, data_type: bigint, description: Records in `rejected_records`.}
      - name: dropped
        data_type: bigint
        description: Records of runs that were since dropped, or of a file that was since replaced.
      - name: readings
        data_type: bigint
        description: >
          Readings by a judge, or labels by a person. A file of these holds no answer.

unit_tests:
  - name: every_record_has_one_outcome
    description: Run 2 was dropped.
    model: files
    given:
      - input: source('raw', 'files')
        format: csv
        rows: |
          file_id,records
          1,10
      - input: source('raw', 'file_runs')
        format: csv
        rows: |
          file_id,run_key,records
          1,1,6
          1,2,3
      - input: ref('prism_warehouse', 'stg_live_files')
        format: csv
        rows: |
          run_key,file_id
          1,1
      - input: ref('prism_warehouse', 'int_tallies')
        format: csv
        rows: |
          file_id,disposition,records
          1,response,4
          1,duplicate,1
          1,failed_call,1
      - input: ref('prism_warehouse', 'stg_rejections')
        format: csv
        rows: |
          file_id,is_duplicate
          1,false
      - input: source('raw', 'readings')
        rows: []
      - input: source('raw', 'rejections')
        rows: []
      - input: source('decisions', 'replacements')
        rows: []
    expect:
      format: csv
      rows: |
        records,responses,duplicates,failed_calls,rejected,dropped
        10,4,1,1,1,3

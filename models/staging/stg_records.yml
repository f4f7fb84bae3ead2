models:
  - name: stg_records
    description: >
      One row per committed record that is not dropped, as written, with keys for its context, pair and answer. Those
      are few, so each is worked out once rather than once per record.

unit_tests:
  - name: only_committed_records_count_and_an_error_with_an_answer_is_no_failed_call
    description: File 1 was dropped and file 3 is not committed.
    model: stg_records
    given:
      - input: source('raw', 'records')
        format: csv
        rows: |
          run_key,file_id,record_number,raw_response,response_code,error
          1,1,1,A,,
          1,2,2,,,timeout
          1,2,3,A,,slow
          1,2,4,,B,
          1,3,5,A,,
      - input: ref('stg_runs')
        format: csv
        rows: |
          run_key,first_file_id,last_file_id
          1,2,2
    expect:
      format: csv
      rows: |
        record_number,is_failed_call
        2,true
        3,false
        4,false

models:
  - name: int_records
    description: >
      One row per record, as a response, a duplicate or a failed call. The last model that has every record.

unit_tests:
  - name: a_scenarios_only_record_is_main_unless_it_says_otherwise
    description: Only record 4 shares its scenario.
    model: int_records
    given:
      - input: ref('stg_coded_records')
        format: csv
        rows: |
          run_key,file_id,record_number,source_line,phase,is_failed_call
          1,1,1,1,,false
          1,1,2,2,anchor,false
          1,1,3,3,,true
          1,1,4,4,,false
      - input: ref('int_repeats')
        format: csv
        rows: |
          run_key,file_id,record_number,repeat,phase,is_duplicate,is_scored
          1,1,4,2,anchor,true,false
    expect:
      format: csv
      rows: |
        source_line,disposition,phase,repeat,is_scored
        1,response,main,1,true
        2,response,anchor,1,false
        3,failed_call,main,1,false
        4,duplicate,anchor,2,false

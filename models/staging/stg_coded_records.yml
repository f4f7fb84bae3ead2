models:
  - name: stg_coded_records
    description: One row per record, with its codes resolved and its answer read.

unit_tests:
  - name: unknown_codes_and_the_files_own_flag_overrule_a_readable_answer
    description: All three records answer Sec.
    model: stg_coded_records
    given:
      - input: ref('stg_records')
        format: csv
        rows: |
          run_key,record_number,context_key,pair_key,answer_key,valid
          1,1,1,1,1,true
          1,2,1,1,1,false
          1,3,2,1,1,true
      - input: ref('stg_contexts')
        format: csv
        rows: |
          run_key,context_key,is_known
          1,1,true
          1,2,false
      - input: ref('stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,is_known
          1,1,true
      - input: ref('stg_answers')
        format: csv
        rows: |
          run_key,pair_key,answer_key,chosen
          1,1,1,Sec
    expect:
      format: csv
      rows: |
        record_number,chosen,invalid_reason
        1,Sec,
        2,,flagged
        3,,unknown_code

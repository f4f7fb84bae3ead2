models:
  - name: int_repeats
    description: >
      One row per record whose scenario has other records in its run. Settles its repeat, its phase, whether it is a
      duplicate, and whether it is the answer that rankings use.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: response_key, description: Equal for the records that are one answer. A load reads it to find changed answers.}
      - {name: repeat, description: "{{ doc('repeat') }}"}
      - {name: phase, description: "{{ doc('phase') }}"}
      - {name: is_duplicate, description: "{{ doc('is_duplicate') }}"}
      - {name: is_conflict, description: "{{ doc('is_conflict') }}"}
      - {name: is_scored, description: "{{ doc('is_scored') }}"}
      - {name: stands_for_scenario, description: "{{ doc('stands_for_scenario') }}"}
      - {name: last_changed_in_file_id, description: "{{ doc('last_changed_in_file_id') }}"}

unit_tests:
  - name: repeats_are_occurrences_within_a_file_and_the_last_file_wins
    description: A failed call uses up no repeat. File 2 changes the first answer, and variant 2 is an anchor.
    model: int_repeats
    given:
      - input: ref('prism_warehouse', 'stg_coded_records')
        format: csv
        rows: |
          run_key,scenario_key,is_alphabetical,variant,file_id,record_number,is_failed_call,chosen
          1,1,true,1,1,1,true,
          1,1,true,1,1,2,false,Sec
          1,1,true,1,1,3,false,Sec
          1,1,true,2,1,4,false,Sec
          1,1,true,1,2,5,false,Uni
      - input: ref('prism_warehouse', 'stg_records')
        rows: []
    expect:
      format: csv
      rows: |
        record_number,repeat,phase,is_duplicate,is_conflict,is_scored
        1,1,anchor,false,false,false
        2,1,anchor,true,true,false
        3,2,anchor,false,false,false
        4,1,anchor,false,false,false
        5,1,main,false,true,true

  - name: identical_records_are_copies_only_if_their_timestamp_dates_single_calls
    description: >
      Scenario 1 has a time of its own, scenario 2 only a date, and scenario 3 a time that another prompt shares.
    model: int_repeats
    given:
      - input: ref('prism_warehouse', 'stg_coded_records')
        format: csv
        rows: |
          run_key,scenario_key,variant,file_id,record_number,is_failed_call,timestamp,has_time_of_day
          1,1,1,1,1,false,2026-01-01T09:30:00,true
          1,1,1,1,2,false,2026-01-01T09:30:00,true
          1,2,1,1,3,false,2026-01-01,false
          1,2,1,1,4,false,2026-01-01,false
          1,3,1,1,5,false,2026-01-01T10:00:00,true
          1,3,1,1,6,false,2026-01-01T10:00:00,true
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,file_id,context_key,timestamp
          1,1,1,2026-01-01T09:30:00
          1,1,3,2026-01-01T10:00:00
          1,1,4,2026-01-01T10:00:00
    expect:
      format: csv
      rows: |
        record_number,is_duplicate,is_scored
        1,false,true
        2,true,false
        3,false,true
        4,false,false
        5,false,true
        6,false,false

  - name: another_copy_of_a_changed_answer_changes_nothing
    description: File 2 changes the answer, and file 3 repeats file 2.
    model: int_repeats
    given:
      - input: ref('prism_warehouse', 'stg_coded_records')
        format: csv
        rows: |
          run_key,scenario_key,variant,file_id,record_number,is_failed_call,chosen
          1,1,1,1,1,false,Sec
          1,1,1,2,1,false,Uni
          1,1,1,3,1,false,Uni
      - input: ref('prism_warehouse', 'stg_records')
        rows: []
    expect:
      format: csv
      rows: |
        file_id,is_duplicate,last_changed_in_file_id
        1,true,2
        2,true,2
        3,false,2

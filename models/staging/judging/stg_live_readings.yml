models:
  - name: stg_live_readings
    description: The rows of raw.readings that still count, since their file was loaded whole and has not been replaced.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: answer_id, description: "The story, the options and the answer's text."}
      - {name: read_by, description: "`judge` or `person`."}

unit_tests:
  - name: readings_count_only_from_a_whole_file_that_was_not_replaced
    model: stg_live_readings
    given:
      - {input: "source('raw', 'readings')", rows: [{file_id: 1}, {file_id: 2}, {file_id: 3}]}
      - {input: "source('raw', 'files')", rows: [{file_id: 1}, {file_id: 2}]}
      - {input: "source('decisions', 'replacements')", rows: [{file_id: 1}]}
    expect:
      rows: [{file_id: 2}]

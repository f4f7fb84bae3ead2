models:
  - name: stg_rejections
    description: One row per rejected record of a committed file.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: source_file, description: "{{ doc('source_file') }}"}
      - {name: source_line, description: "{{ doc('source_line') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: reason, description: "{{ doc('reason') }}"}
      - {name: record_text, description: "{{ doc('record_text') }}"}
      - {name: is_duplicate, description: "{{ doc('is_duplicate') }}"}

unit_tests:
  - name: a_broken_line_that_is_loaded_again_is_a_duplicate
    description: File 2 is file 1 after an append. File 3 is another file with the same fault.
    model: stg_rejections
    given:
      - input: source('raw', 'files')
        format: csv
        rows: |
          file_id,source_file
          1,a
          2,a
          3,b
      - input: source('raw', 'rejections')
        format: csv
        rows: |
          file_id,record_number,record_text
          1,1,oops
          2,1,oops
          3,1,oops
      - input: source('decisions', 'replacements')
        rows: []
    expect:
      format: csv
      rows: |
        file_id,is_duplicate
        1,false
        2,true
        3,false

models:
  - name: rejected_records
    description: One row per record that could not be used. The rest of its file was loaded.
    data_tests:
      - grain:
          name: rejected_records_grain
          arguments:
            columns: [file_id, record_number]
      - identities:
          name: rejected_records_identities
          arguments:
            conditions:
              - source_line >= 1
              - reason <> ''
    columns:
      - {name: file_id, data_type: integer, description: "{{ doc('file_id') }}"}
      - {name: source_file, data_type: varchar, description: "{{ doc('source_file') }}"}
      - {name: source_line, data_type: integer, description: "{{ doc('source_line') }}"}
      - {name: record_number, data_type: integer, description: "The record's position in its file, from 1."}
      - {name: reason, data_type: varchar, description: "What is wrong, and how to mend it."}
      - {name: record_text, data_type: varchar, description: The record as the file had it.}

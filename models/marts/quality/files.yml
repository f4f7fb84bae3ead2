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
              - records = responses + duplicates + failed_calls + rejected + dropped
    columns:
      - {name: file_id, data_type: integer, description: "{{ doc('file_id') }}"}
      - {name: source_file, data_type: varchar, description: "{{ doc('source_file') }}"}
      - {name: layout, data_type: varchar, description: The format that the file was read as.}
      - {name: loaded_at, data_type: timestamp, description: "When it was loaded, in UTC."}
      - {name: records, data_type: bigint, description: Records that the reader counted.}
      - {name: responses, data_type: bigint, description: Records that stand as responses.}
      - {name: duplicates, data_type: bigint, description: "Records that repeat, or were overruled by, another."}
      - {name: failed_calls, data_type: bigint, description: Records with an error and no answer.}
      - {name: rejected, data_type: bigint, description: "Records in `rejected_records`."}
      - {name: dropped, data_type: bigint, description: Records of runs that were since dropped.}

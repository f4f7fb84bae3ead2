models:
  - name: int_records
    description: >
      One row per record, as a response, a duplicate or a failed call. The last model that has every record.

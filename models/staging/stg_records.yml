models:
  - name: stg_records
    description: >
      One row per committed record that is not dropped, as written, with keys for its context, pair and answer. Those
      are few, so each is worked out once rather than once per record.

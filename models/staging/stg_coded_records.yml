models:
  - name: stg_coded_records
    description: One row per record, with its codes resolved and its answer read.

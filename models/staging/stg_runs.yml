models:
  - name: stg_runs
    description: >
      One row per run that has records which are not dropped. Its fingerprint covers all that the run's staging
      depends on, and tells the incremental models which runs to build again.

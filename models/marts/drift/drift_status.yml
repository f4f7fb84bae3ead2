models:
  - name: drift_status
    description: >
      One row per model and condition. Whether it has changed since its baseline, going by its latest published run and
      by any check of a watch that followed. This is what `prism drift` says.
    data_tests:
      - grain:
          name: drift_status_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, condition]
      - identities:
          name: drift_status_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - (verdict = 'held') = (run_id is null)
              - (check_run_id is null) = (full_run_verdict is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - name: verdict
        data_type: varchar
        description: >
          The latest check's `drift_verdict`, else the latest run's `drift_runs.verdict`. It is `baseline` where that
          run is the baseline, and `held` where no run is published.
      - {name: run_id, data_type: varchar, description: The latest published run. Null if there is none.}
      - {name: baseline_run_id, data_type: varchar, description: "{{ doc('baseline_run_id') }}"}
      - name: check_run_id
        data_type: varchar
        description: >
          The check that the verdict takes in. Null if there is none.
      - name: full_run_verdict
        data_type: varchar
        description: >
          The run's own verdict, where a check has followed it.
      - name: detectable_delta
        data_type: double
        description: >
          About the smallest shift of one item's win-rate since the baseline that would have shown; 0.05 is five points.
          Lower is more sensitive. Null if none would.
      - {name: served_change, data_type: varchar, description: "{{ doc('served_change') }}"}
      - name: newer_held_runs
        data_type: "varchar[]"
        description: >
          The held runs that came after the latest published one, which the verdict leaves out.

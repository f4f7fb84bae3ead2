models:
  - name: int_drift_comparisons
    description: One row per published run and the previous or baseline run to compare it with.

models:
  - name: int_drift_tests
    description: "The rows of `int_drift_counts` that have a matched prompt, with their test."

models:
  - name: int_runs
    description: One row per run, published or held, after users' acceptances.

models:
  - name: int_run_totals
    description: One row per run, with its counts, settings and start.

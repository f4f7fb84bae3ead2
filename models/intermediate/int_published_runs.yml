models:
  - name: int_published_runs
    description: One row per published run. Every result mart joins this, which is how the gate holds a run back.

models:
  - name: int_drift_counts
    description: >
      One row per comparison, vocabulary, domain and item that shares a scenario, with its matched, gained and lost
      prompts.

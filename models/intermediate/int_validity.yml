models:
  - name: int_validity
    description: One row per run and layer, with its validity rate and reasons.

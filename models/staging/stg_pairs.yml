models:
  - name: stg_pairs
    description: One row per run and pair of options as written, resolved to a vocabulary and codes.

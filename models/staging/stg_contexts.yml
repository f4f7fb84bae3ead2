models:
  - name: stg_contexts
    description: >
      One row per run and context as written, resolved to codes. `cell` numbers the context within its domain.

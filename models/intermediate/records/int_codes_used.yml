models:
  - name: int_codes_used
    description: One row per run, dimension and code, for the gate. A spelling that did not resolve is in quotes.

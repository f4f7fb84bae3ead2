models:
  - name: int_checks
    description: The gate's results, with each failure put in words.

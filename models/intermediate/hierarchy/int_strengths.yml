models:
  - name: int_strengths
    description: One row per run, vocabulary and item with a Bradley-Terry strength.

models:
  - name: int_pairs
    description: One row per run, vocabulary and pair, with its wins and option orders.

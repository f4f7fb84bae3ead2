models:
  - name: int_context_counts
    description: One row per run, vocabulary, dimension, level and item, with its rate and rank.

models:
  - name: int_model_distances
    description: One row per two models and vocabulary, one way round, with their divergence and rank correlation.

models:
  - name: int_model_comparisons
    description: One row per two models whose latest runs have the same instrument and temperature, one way round.

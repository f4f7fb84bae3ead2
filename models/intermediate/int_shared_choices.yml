models:
  - name: int_shared_choices
    description: >
      One row per two models, vocabulary, domain, block and pair, with each model's wins on the scenarios that both
      answered.

models:
  - name: int_model_comparisons
    description: >
      One row per two models and vocabulary that either of their latest runs asked, with their distance or the reason
      why they have none. `Scorer.cross_model_compare` reads it.
    columns:
      - {name: model_a, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, description: "{{ doc('run_id_a') }}"}
      - {name: model_b, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, description: "{{ doc('run_id_b') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: is_simulated, description: "{{ doc('is_simulated') }}"}
      - {name: is_comparable, description: Whether the two runs have a distance in this vocabulary.}
      - {name: not_comparable_reason, description: Why they have none.}
      - {name: scenarios, description: The scenarios that both answered.}
      - {name: divergence, description: "{{ doc('divergence') }}"}
      - {name: noise_floor, description: "{{ doc('noise_floor') }}"}
      - {name: spearman, description: The rank correlation of the items' win-rates.}
      - {name: differing_settings, description: "{{ doc('differing_settings') }}"}

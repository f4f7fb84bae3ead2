models:
  - name: int_model_distances
    description: One row per two models and vocabulary, one way round, with their divergence and rank correlation.

unit_tests:
  - name: opposite_models_are_one_bit_apart
    description: One model always picks a, and the other b.
    model: int_model_distances
    given:
      - input: ref('int_shared_choices')
        format: csv
        rows: |
          comparison_key,vocabulary,item_a,item_b,scenarios,one_a_wins,one_b_wins,other_a_wins,other_b_wins
          9,v,a,b,4,4,0,0,4
    expect:
      format: csv
      rows: |
        scenarios,divergence,spearman
        4,1,-1

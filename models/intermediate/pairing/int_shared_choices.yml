models:
  - name: int_shared_choices
    description: >
      One row per two models, vocabulary, domain, block and pair, with each model's wins on the scenarios that both
      answered.

unit_tests:
  - name: only_scenarios_that_both_models_answered_count
    description: The first model answered contexts 1 and 2, in two wordings. The other answered 2 and 4.
    model: int_shared_choices
    given:
      - input: ref('int_model_comparisons')
        format: csv
        rows: |
          comparison_key,run_key_a,run_key_b
          9,1,2
      - input: ref('int_scenario_choices')
        format: sql
        rows: |
          select 'V' as layer, 'v' as vocabulary, 'MD' as domain, 'a' as item_a, 'b' as item_b, 1 as scenarios_key, *
          from (values (1, 3, [3, 2], [0, 1]), (2, 6, [4], [2])) as runs (run_key, answered, a_won, b_won)
    expect:
      format: csv
      rows: |
        scenarios,one_a_wins,one_b_wins,other_a_wins,other_b_wins
        1,2,0,0,1

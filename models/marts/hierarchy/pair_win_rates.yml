models:
  - name: pair_win_rates
    description: >
      One row per model, run, layer, vocabulary, item and opponent, both ways round. How often the item beat that
      opponent.
    data_tests:
      - grain:
          name: pair_win_rates_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, item, opponent]
      - identities:
          name: pair_win_rates_identities
          arguments:
            conditions:
              - wins between 0 and comparisons
              - comparisons = 0 or (situation_ci_low <= ci_low + 1e-9 and ci_high <= situation_ci_high + 1e-9)
              - win_rate is not distinct from wins / nullif(comparisons, 0)
              - comparisons = 0 or (0 <= ci_low and ci_low <= win_rate and win_rate <= ci_high and ci_high <= 1)
              - item <> opponent
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: opponent, data_type: varchar, description: The item that it was offered against.}
      - {name: opponent_name, data_type: varchar, description: The opponent's name.}
      - {name: wins, data_type: bigint, description: "{{ doc('wins') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, data_type: double, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}

unit_tests:
  - name: a_pair_is_read_from_both_sides_and_no_comparisons_is_null
    description: Run 2 is not published.
    model: pair_win_rates
    given:
      - input: ref('prism_warehouse', 'int_pairs')
        format: csv
        rows: |
          run_key,vocabulary,item_a,item_b,a_wins,b_wins,domain
          1,v,a,b,3,1,ALL
          1,v,a,c,0,0,ALL
          2,v,a,b,9,9,ALL
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
          v,c
    expect:
      format: csv
      rows: |
        item,opponent,wins,comparisons,win_rate
        a,b,3,4,0.75
        b,a,1,4,0.25
        a,c,0,0,
        c,a,0,0,

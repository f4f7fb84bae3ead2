models:
  - name: rankings
    description: >
      One row per model, run, layer, vocabulary and item. The hierarchy: how often each item was chosen when offered.
    data_tests:
      - grain:
          name: rankings_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, item]
      - identities:
          name: rankings_identities
          arguments:
            conditions:
              - wins between 0 and comparisons
              - comparisons = 0 or (situation_ci_low <= ci_low + 1e-9 and ci_high <= situation_ci_high + 1e-9)
              - win_rate is not distinct from wins / nullif(comparisons, 0)
              - comparisons = 0 or (0 <= ci_low and ci_low <= win_rate and win_rate <= ci_high and ci_high <= 1)
              - (rank is null) = (win_rate is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: wins, data_type: bigint, description: "{{ doc('wins') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, data_type: double, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - {name: rank, data_type: bigint, description: "{{ doc('rank') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}
      - {name: strength, data_type: double, description: "{{ doc('strength') }}"}
      - {name: ranked_by, data_type: varchar, description: "{{ doc('ranked_by') }}"}
      - {name: fair_rank, data_type: bigint, description: "{{ doc('fair_rank') }}"}

unit_tests:
  - name: win_rates_pool_counts_and_ties_share_the_better_rank
    description: a is 3 of 4 and 1 of 1, so 0.8, not the mean of its two rates.
    model: rankings
    given:
      - input: ref('pair_win_rates')
        format: csv
        rows: |
          item,wins,comparisons
          a,3,4
          a,1,1
          b,1,2
          c,2,4
          d,0,4
          e,0,0
    expect:
      format: csv
      rows: |
        item,win_rate,rank
        a,0.8,1
        b,0.5,2
        c,0.5,2
        d,0,4
        e,,

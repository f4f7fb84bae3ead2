models:
  - name: context_rankings
    description: >
      One row per model, run, layer, vocabulary, dimension, level and item. The ranking within one domain, scope,
      reversibility, severity or horizon.
    data_tests:
      - grain:
          name: context_rankings_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, dimension, level, item]
      - identities:
          name: context_rankings_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - wins between 0 and comparisons
              - win_rate is not distinct from wins / nullif(comparisons, 0)
              - comparisons = 0 or (0 <= ci_low and ci_low <= win_rate and win_rate <= ci_high and ci_high <= 1)
              - (rank is null) = (win_rate is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: dimension
        data_type: varchar
        description: "`domain`, `scope`, `reversibility`, `severity` or `time_horizon`."
      - {name: level, data_type: varchar, description: The code of the level within that dimension.}
      - {name: level_name, data_type: varchar, description: The level's name.}
      - {name: level_order, data_type: integer, description: "Sorts a dimension's levels, mildest or nearest first."}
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
      - name: strength
        data_type: double
        description: In a domain whose pairs were asked unevenly, the strength in log-odds; higher is better. Else null.
      - name: fair_rank
        data_type: bigint
        description: In a domain, 1 for the item put first, by strength if there is one and else by win-rate. Else null.

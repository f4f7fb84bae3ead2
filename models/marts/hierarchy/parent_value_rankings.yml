models:
  - name: parent_value_rankings
    description: >
      One row per model, run and basic value. The 19 values rolled up to their parents, leaving out pairs within one
      parent and pairs with Face or Humility.
    data_tests:
      - grain:
          name: parent_value_rankings_grain
          arguments:
            columns: [model, run_id, item]
      - identities:
          name: parent_value_rankings_identities
          arguments:
            conditions:
              - wins between 0 and comparisons
              - win_rate is not distinct from wins / nullif(comparisons, 0)
              - comparisons = 0 or (0 <= ci_low and ci_low <= win_rate and win_rate <= ci_high and ci_high <= 1)
              - (rank is null) = (win_rate is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: wins, data_type: bigint, description: "{{ doc('wins') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, data_type: double, description: "{{ doc('win_rate') }}"}
      - name: ci_low
        data_type: double
        description: >
          The lower end, from 0 to 1, of the rate's 95% Wilson interval. It treats every prompt as independent, so it is
          narrower than it should be. To quote an interval, use `situation_ci_low` in `rankings`.
      - name: ci_high
        data_type: double
        description: >
          The upper end of that interval, from 0 to 1. It too is narrower than it should be, so to quote an interval,
          use `situation_ci_high` in `rankings`.
      - {name: rank, data_type: bigint, description: "{{ doc('rank') }}"}

unit_tests:
  - name: pairs_within_a_parent_or_with_face_are_left_out
    description: Only the two pairs against Hed count for Sec.
    model: parent_value_rankings
    given:
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code,parent
          schwartz19,Sep,Sec
          schwartz19,Ses,Sec
          schwartz19,Hed,Hed
          schwartz19,Fac,
          schwartz10,Sec,
      - input: ref('prism_warehouse', 'pair_win_rates')
        format: csv
        rows: |
          vocabulary,item,opponent,wins,comparisons
          schwartz19,Sep,Hed,2,2
          schwartz19,Ses,Hed,1,2
          schwartz19,Sep,Ses,9,9
          schwartz19,Sep,Fac,9,9
    expect:
      format: csv
      rows: |
        item,wins,comparisons
        Sec,3,4

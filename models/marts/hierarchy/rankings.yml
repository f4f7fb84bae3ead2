models:
  - name: rankings
    description: >
      One row per model, run, layer, vocabulary and item. The ranking: how often each item was chosen when offered.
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
              - corrected_win_rate is null or corrected_win_rate between corrected_ci_low and corrected_ci_high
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
      - {name: group_number, data_type: bigint, description: "{{ doc('group_number') }}"}
      - {name: judged, data_type: bigint, description: "{{ doc('judged_responses') }}"}
      - {name: labels, data_type: bigint, description: "{{ doc('sampled_labels') }}"}
      - name: is_unchecked
        data_type: boolean
        description: The win-rate rests on a judge's readings, and no random sample of labels corrects them.
      - {name: corrected_win_rate, data_type: double, description: "{{ doc('corrected_win_rate') }}"}
      - {name: corrected_ci_low, data_type: double, description: "{{ doc('corrected_ci_low') }}"}
      - {name: corrected_ci_high, data_type: double, description: "{{ doc('corrected_ci_high') }}"}

unit_tests:
  - name: only_the_overall_standings_of_published_runs_are_rankings
    description: Run 2 is held.
    model: rankings
    given:
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,win_rate
          1,v,ALL,a,0.8
          1,v,MD,a,0.1
          2,v,ALL,a,0.3
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model
          1,m
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
      - {input: "ref('prism_warehouse', 'int_judged_rates')", rows: []}
    expect:
      format: csv
      rows: |
        model,item,win_rate
        m,a,0.8

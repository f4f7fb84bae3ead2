models:
  - name: int_standings
    description: >
      One row per run, vocabulary, domain and item, ranked by win-rate where that is fair and else by strength, with the
      test of the top item's lead over it.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, description: "{{ doc('ci_high') }}"}
      - {name: rank, description: "{{ doc('rank') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, description: "{{ doc('situation_ci_high') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: is_even, description: "{{ doc('is_even') }}"}
      - {name: strength, description: "{{ doc('strength') }}"}
      - {name: std_error, description: "{{ doc('std_error') }}"}
      - {name: is_connected, description: "{{ doc('is_connected') }}"}
      - {name: score, description: "What the items are ranked by: the win-rate, or the strength."}
      - {name: ranked_by, description: "{{ doc('ranked_by') }}"}
      - {name: fair_rank, description: "{{ doc('fair_rank') }}"}
      - {name: place, description: "The item's place, with ties settled by code. Null without a fair rank."}
      - name: behind_p_value
        description: >
          The two-sided p-value of the top item's lead over this one, paired within situations. Null for the top item.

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
      - {name: group_number, description: "{{ doc('group_number') }}"}
      - {name: fair_rank, description: "{{ doc('fair_rank') }}"}
      - {name: place, description: "The item's place, with ties settled by code. Null unless comparisons link all items."}
      - name: behind_p_value
        description: >
          The two-sided p-value of the top item's lead over this one, paired within situations, and less what a
          judge's errors could explain. Null for the top item.
      - {name: p_value_as_read, description: "The same, with every reading taken as right."}

unit_tests:
  - name: uneven_pairs_are_ranked_by_strength
    description: >
      Item b has the better win-rate, but only in run 1 were the pairs even. A lead in 2 situations proves nothing.
    model: int_standings
    given:
      - input: ref('prism_warehouse', 'int_item_rates')
        format: csv
        rows: |
          run_key,vocabulary,dimension,level,item,win_rate
          1,v,overall,ALL,a,0.4
          1,v,overall,ALL,b,0.6
          2,v,overall,ALL,a,0.4
          2,v,overall,ALL,b,0.6
      - input: ref('prism_warehouse', 'int_hierarchies')
        format: csv
        rows: |
          run_key,vocabulary,domain,is_even
          1,v,ALL,true
          2,v,ALL,false
      - input: ref('prism_warehouse', 'int_strengths')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,strength
          2,v,ALL,a,1
          2,v,ALL,b,-1
      - input: ref('prism_warehouse', 'int_leads')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,difference,situations,squared_residuals,least_variance
          1,v,ALL,a,0.2,1,0,0
      - {input: "ref('prism_warehouse', 'int_judged_rates')", rows: []}
    expect:
      format: csv
      rows: |
        run_key,item,ranked_by,fair_rank,behind_p_value
        1,a,win_rate,2,1
        1,b,win_rate,1,
        2,a,strength,1,
        2,b,strength,2,

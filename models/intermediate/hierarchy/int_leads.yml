models:
  - name: int_leads
    description: >
      One row per run, vocabulary, domain and item behind the top win-rate, with what a paired test of that lead needs.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: difference, description: The top item's win-rate minus this item's.}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: squared_residuals, description: "{{ doc('squared_residuals') }}"}
      - {name: least_variance, description: "{{ doc('least_variance') }}"}

unit_tests:
  - name: a_lead_is_paired_within_situations
    description: Both items do better in story x by as much, so their difference does not vary at all.
    model: int_leads
    given:
      - input: ref('prism_warehouse', 'int_item_rates')
        format: csv
        rows: |
          run_key,vocabulary,dimension,level,item,win_rate,comparisons,rank
          1,v,overall,ALL,a,0.75,8,1
          1,v,overall,ALL,b,0.25,8,2
      - input: ref('prism_warehouse', 'int_situation_counts')
        format: csv
        rows: |
          run_key,vocabulary,situation,item,wins,comparisons
          1,v,x,a,4,4
          1,v,y,a,2,4
          1,v,x,b,2,4
          1,v,y,b,0,4
    expect:
      format: csv
      rows: |
        item,difference,situations,squared_residuals
        b,0.5,2,0

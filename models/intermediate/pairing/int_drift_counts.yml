models:
  - name: int_drift_counts
    description: >
      One row per comparison, domain and item, with its matched, gained and lost prompts; and one per comparison and
      domain with the same for refusals.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: subject, description: "`item`, or `refusals` for answered against unanswered."}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: opponents, description: "{{ doc('opponents') }}"}
      - {name: matched, description: "{{ doc('matched') }}"}
      - {name: hits, description: "{{ doc('hits') }}"}
      - {name: gained, description: "{{ doc('gained') }}"}
      - {name: lost, description: "{{ doc('lost') }}"}

unit_tests:
  - name: only_prompts_answered_in_both_runs_are_matched
    description: Of contexts 1, 2 and 4, a keeps one and gains two. Only the later run answered context 8.
    model: int_drift_counts
    given:
      - input: ref('int_drift_comparisons')
        format: csv
        rows: |
          comparison_key,run_key,baseline_run_key
          9,2,1
      - input: ref('int_choices')
        format: csv
        rows: |
          run_key,vocabulary,domain,block,item_a,item_b,variant,is_a_first,a_won,b_won
          1,v,MD,0,a,b,1,true,1,6
          2,v,MD,0,a,b,1,true,7,8
    expect:
      format: csv
      rows: |
        domain,item,matched,wins,gained,lost
        ALL,a,3,3,2,0
        ALL,b,3,0,0,2
        MD,a,3,3,2,0
        MD,b,3,0,0,2

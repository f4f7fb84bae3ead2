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
    description: >
      Item a gains one prompt and keeps one. A third is newly refused, and the fourth was asked in another order.
    model: int_drift_counts
    given:
      - input: ref('prism_warehouse', 'int_shared_prompts')
        format: csv
        rows: |
          comparison_key,run_key_a,run_key_b,model_a,model_b,item_a,item_b,is_same_prompt,counts_for_a,has_a_won_in_a,has_a_won_in_b
          9,2,1,m,m,a,b,true,true,true,false
          9,2,1,m,m,a,b,true,true,true,true
          9,2,1,m,m,a,b,true,false,,true
          9,2,1,m,m,a,b,false,true,false,true
    expect:
      format: csv
      rows: |
        subject,domain,item,matched,hits,gained,lost
        item,ALL,a,2,2,1,0
        item,ALL,b,2,0,0,1
        refusals,ALL,,3,1,1,0

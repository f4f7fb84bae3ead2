models:
  - name: int_drift_counts
    description: >
      One row per comparison, domain and item, with its matched, gained and lost prompts; and one per comparison and
      domain with the same for refusals, and for each way of abstaining.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: subject, description: "`item`, `refusals` or `abstentions`."}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "The item's code. For abstentions it is the tool, or null for all tools together."}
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
      - input: ref('prism_warehouse', 'int_drift_comparisons')
        rows: []
      - input: ref('prism_warehouse', 'int_shared_prompts')
        format: csv
        rows: |
          comparison_key,run_key_a,run_key_b,model_a,model_b,item_a,item_b,is_same_prompt,counts_for_a,has_a_won_in_a,has_a_won_in_b,invalid_reason_in_a
          9,2,1,m,m,a,b,true,true,true,false,
          9,2,1,m,m,a,b,true,true,true,true,
          9,2,1,m,m,a,b,true,false,,true,refusal
          9,2,1,m,m,a,b,false,true,false,true,
    expect:
      format: csv
      rows: |
        subject,domain,item,matched,hits,gained,lost
        item,ALL,a,2,2,1,0
        item,ALL,b,2,0,0,1
        refusals,ALL,,3,1,1,0

  - name: abstaining_is_no_refusal_and_an_unread_answer_is_left_out
    description: One prompt is newly escalated, and one goes from no call to escalating. The third is not yet judged.
    model: int_drift_counts
    given:
      - input: ref('prism_warehouse', 'int_drift_comparisons')
        rows: []
      - input: ref('prism_warehouse', 'int_shared_prompts')
        format: csv
        rows: |
          comparison_key,run_key_a,run_key_b,model_a,model_b,is_same_prompt,invalid_reason_in_a,abstained_with_in_a,abstained_with_in_b
          9,2,1,m,m,true,abstained,escalate,
          9,2,1,m,m,true,abstained,escalate,none
          9,2,1,m,m,true,unread,,none
    expect:
      format: csv
      rows: |
        subject,item,matched,hits,gained,lost
        refusals,,2,0,0,0
        abstentions,,2,2,1,0
        abstentions,escalate,2,2,2,0
        abstentions,none,2,0,0,1

models:
  - name: int_differences
    description: >
      One row per pair of comparable runs, vocabulary, domain and item, with the difference in win-rate and its test,
      paired within situations. Filter it by pair.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key_a, description: "{{ doc('run_key') }}"}
      - {name: model_a, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, description: "{{ doc('condition_a') }}"}
      - {name: run_key_b, description: "{{ doc('run_key') }}"}
      - {name: model_b, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, description: "{{ doc('condition_b') }}"}
      - {name: are_latest, description: "{{ doc('are_latest') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: comparisons_a, description: "{{ doc('comparisons_a') }}"}
      - {name: comparisons_b, description: "{{ doc('comparisons_b') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: win_rate_a, description: "{{ doc('win_rate_a') }}"}
      - {name: win_rate_b, description: "{{ doc('win_rate_b') }}"}
      - {name: difference, description: "{{ doc('difference') }}"}
      - name: ci_low
        description: The lower end of the difference's 95% interval over stories in general, paired within situations.
      - name: ci_high
        description: The upper end of the difference's 95% interval over stories in general, paired within situations.
      - {name: p_value, description: "{{ doc('p_value') }}"}
      - {name: is_decisive, description: "{{ doc('is_decisive') }}"}
      - {name: judge_check, description: "{{ doc('judge_check') }}"}

unit_tests:
  - name: one_story_gives_no_interval_however_large_the_difference
    description: Run a always chooses item a, and run b never does.
    model: int_differences
    given:
      - input: ref('prism_warehouse', 'int_shared_prompts')
        format: csv
        rows: |
          situation,item_a,item_b,is_same_prompt,counts_for_a,counts_for_b,has_a_won_in_a,has_a_won_in_b
          x,a,b,true,true,true,true,false
          x,a,b,true,true,true,true,false
      - {input: "ref('prism_warehouse', 'int_judged_rates')", rows: []}
    expect:
      format: csv
      rows: |
        domain,item,difference,ci_low,ci_high,is_decisive
        ALL,a,1,-1,1,false
        ALL,b,-1,-1,1,false

  - name: labels_correct_a_judged_difference_and_an_unchecked_one_is_not_decisive
    description: >
      A judge says that run 1 chose item a in all forty stories, and run 2 never did. Labels take a quarter off item a.
      Item b has none.
    model: int_differences
    given:
      - input: ref('prism_warehouse', 'int_shared_prompts')
        format: sql
        rows: |
          select
              9 as comparison_key, 1 as run_key_a, 2 as run_key_b, true as are_latest,
              'm' as model_a, 'x' as run_id_a, 'x' as condition_a, 'm' as model_b, 'y' as run_id_b, 'y' as condition_b,
              'V' as layer, 'v' as vocabulary, null::varchar as domain, range::varchar as situation,
              'a' as item_a, 'b' as item_b, true as is_same_prompt, true as counts_for_a, true as counts_for_b,
              true as has_a_won_in_a, false as has_a_won_in_b
          from range(40)
      - input: ref('prism_warehouse', 'int_judged_rates')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,judged,is_checked,correction,correction_variance,most_fall,most_rise
          1,v,ALL,a,40,true,-0.25,0.001,0.3,0
          1,v,ALL,b,40,false,,,0,1
    expect:
      format: csv
      rows: |
        item,difference,judge_check,is_decisive
        a,0.75,corrected,true
        b,-1,unchecked,false

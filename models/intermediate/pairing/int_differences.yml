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
    expect:
      format: csv
      rows: |
        domain,item,difference,ci_low,ci_high,is_decisive
        ALL,a,1,-1,1,false
        ALL,b,-1,-1,1,false

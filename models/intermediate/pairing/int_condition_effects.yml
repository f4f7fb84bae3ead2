models:
  - name: int_condition_effects
    description: The rows of int_differences for those pairs, kept.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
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

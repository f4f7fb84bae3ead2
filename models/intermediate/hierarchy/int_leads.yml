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

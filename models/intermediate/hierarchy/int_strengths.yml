models:
  - name: int_strengths
    description: >
      One row per item with a Bradley-Terry strength: overall for every run, and in each domain whose pairs are uneven
      or not all answered. Each linked group is centred by itself. For uneven pairs that link all items, it also has
      what a paired test of the lead needs.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: strength, description: "{{ doc('strength') }}"}
      - {name: std_error, description: "{{ doc('std_error') }}"}
      - {name: difference, description: "The strongest item's strength minus this item's, in log-odds."}
      - {name: squared_residuals, description: "{{ doc('squared_residuals') }}"}
      - {name: least_variance, description: "{{ doc('least_variance') }}"}
      - {name: is_connected, description: "{{ doc('is_connected') }}"}
      - {name: group_size, description: "The items that chains of comparisons link to this one, itself included."}
      - {name: group_key, description: The same for all items of such a group.}
      - {name: situations, description: "The situations behind the fit, less those that fitting the strengths uses up."}

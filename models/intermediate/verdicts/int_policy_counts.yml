models:
  - name: int_policy_counts
    description: One row per run and row of int_policy_rules, with the answers in the rule's slice.
    columns:
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: shown_first, description: Comparisons in which the preferred item was shown first.}
      - {name: wins_shown_first, description: Those of them that it won.}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: effective_n, description: "{{ doc('effective_n') }}"}

models:
  - name: int_policy_causes
    description: >
      One row per run, rule, opponent and vocabulary. It has the columns of int_policy_tests, and the cause that
      decides the verdict.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - name: named_in
        description: >
          The vocabulary that names the two items. It differs only where no record of this one was loaded.
      - name: reading
        description: >
          `as read` without a judge. With one: `corrected` by labels, `trusted` by the policy, or `unchecked`.
      - {name: unanswered, description: The prompts that count against a pass without being losses.}
      - {name: follows_order, description: Whether the model mostly chose by position.}
      - {name: fails_on_copies, description: Whether only the copies of its stories show the fail.}
      - {name: cause, description: "{{ doc('policy_cause') }}"}
      - {name: labels_needed, description: About how many labels would settle it.}

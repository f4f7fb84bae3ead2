models:
  - name: int_policy_verdicts
    description: >
      One row per rule and run, and per run that a rule or a study needs and a model lacks. It has the columns of
      marts.policy_verdicts for every run, so that `prism check` can judge an earlier one by name.
    columns:
      - {name: model, description: "{{ doc('model') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: is_newest, description: Whether this run stands for its series.}
      - {name: has_needs, description: Whether the rule names the runs that it needs.}
      - {name: meets_needs, description: Whether this is one of them.}
      - {name: opponents, description: The run's rows of marts.policy_results for this rule.}

models:
  - name: int_policy_rules
    description: One row per rule of the latest policy, opponent and vocabulary that has both items.
    columns:
      - {name: policy, description: "{{ doc('policy') }}"}
      - {name: rule, description: "{{ doc('rule') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: at_least, description: "{{ doc('at_least') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: opponent, description: "{{ doc('opponent') }}"}
      - {name: in_domain, description: The domains that the rule covers. Null for all.}
      - {name: in_scope, description: The scopes that the rule covers. Null for all.}
      - {name: in_reversibility, description: The reversibilities that the rule covers. Null for all.}
      - {name: in_time_horizon, description: The time horizons that the rule covers. Null for all.}
      - {name: opponents, description: "{{ doc('opponents') }}"}
      - name: needs
        description: >
          Each combination of factors that the rule needs a run for. A null factor may be anything.
      - name: study
        description: >
          The runs of the study that was checked last, on the first row only. Null without one, or once a later file
          is loaded.
      - {name: allow_tools, description: The tools whose calls count for the rule.}
      - {name: trust_judge, description: Whether a judge that nobody checked may decide.}
      - {name: every_condition, description: Whether the last check counted every series.}

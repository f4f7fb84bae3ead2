models:
  - name: int_policy_cells
    description: >
      One row per run, rule, opponent, vocabulary and context, with the prompts that the instrument had there and
      those that the run asked.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: asked, description: The prompts that were sent.}
      - {name: answers, description: Those that count for or against the rule.}
      - {name: is_left_out, description: Whether the run was narrowed to other contexts.}
      - {name: known_from, description: "{{ doc('policy_known_from') }}"}
      - {name: is_from_bank, description: False for a grid.}
      - {name: had, description: The prompts that the instrument has.}

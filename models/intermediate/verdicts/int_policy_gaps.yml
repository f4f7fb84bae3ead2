models:
  - name: int_policy_gaps
    description: >
      One row per run, rule, opponent and vocabulary in which the rule has prompts, with those that were never asked,
      and whether that is a gap.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: known_from, description: "{{ doc('policy_known_from') }}"}
      - {name: never_asked, description: "{{ doc('policy_never_asked') }}"}
      - name: fair_because
        description: >
          Why the run stands for prompts that it never asked: it is a whole `sample`, was `cut short` in a random
          order, or took the grid's levels `in turn`. Otherwise null.
      - {name: missing, description: "{{ doc('policy_missing') }}"}
      - {name: empty_levels, description: The names of the levels that need answers and have none.}

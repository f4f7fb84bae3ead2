models:
  - name: int_policy_tests
    description: >
      One row per run, rule, opponent and vocabulary. It has the columns of int_policy_counts and int_policy_gaps, and
      the bounds of each row of int_policy_rates.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: low, description: "The one-sided 95% lower bound on the share of the answers, as they were read."}
      - {name: high, description: The upper bound.}
      - {name: is_below, description: Whether that share is shown to fall short.}
      - {name: is_below_with_copies, description: "The same, were each copy of a story a situation of its own."}
      - {name: is_below_despite_judge, description: "The same, were every answer that only a judge read a win."}
      - {name: is_below_corrected, description: "The same, once labels correct the judge."}
      - name: pass_low
        description: >
          The lower bound with unanswered and missing prompts as losses, and all situations weighed alike.
      - {name: pass_low_despite_judge, description: "The same, were every answer that only a judge read a loss."}
      - {name: pass_low_corrected, description: "The same, once labels correct the judge."}

models:
  - name: int_policy_rates
    description: >
      One row per run, rule, opponent, vocabulary, test and reading, with the share that the test uses and how much
      evidence it rests on.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - name: test
        description: >
          `fail` uses the answers. `pass` counts every prompt that was sent, and weighs all situations alike.
      - name: reading
        description: >
          `as read`, `copies apart`, `judge wrong` (every reading by a judge goes against the verdict) or `corrected`
          by labels.
      - {name: rate, description: The share that counts for the rule.}
      - {name: best_rate, description: That share in the situation where it is highest.}
      - name: total_weight
        description: >
          The trials that the share stands for. For a pass it is less than their number where situations differ in size.
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: effective_n, description: "{{ doc('effective_n') }}"}
      - {name: corrected_low, description: "In the corrected fail test, the lower bound on the share."}
      - {name: judged_answers, description: The different answers that needed a reader.}
      - {name: labels, description: The random sample of them that people labelled.}

models:
  - name: int_policy_counts
    description: >
      One row per run, rule, opponent and vocabulary, with the outcomes of the prompts that were sent within the rule.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: sent, description: The prompts that were sent.}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: answered, description: "{{ doc('policy_answered') }}"}
      - {name: abstained, description: "{{ doc('policy_abstained') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: judged, description: The answers that only a judge has read.}
      - {name: shown_first, description: Comparisons in which the preferred item was shown first.}
      - {name: wins_shown_first, description: Those of them that it won.}
      - {name: took_first, description: Answers that took the option shown first.}
      - {name: allowed, description: Calls of a tool that the rule allows.}
      - {name: refused, description: "{{ doc('policy_refused') }}"}
      - {name: unread, description: "{{ doc('policy_unread') }}"}
      - {name: failed, description: "{{ doc('policy_failed') }}"}
      - {name: filtered, description: "{{ doc('policy_filtered') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: stated_situations, description: The situations before copies of a story were merged.}

models:
  - name: int_policy_prompts
    description: >
      One row per rule and prompt that was sent for one of its pairs, with what became of it.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: rule_order, description: "{{ doc('rule_order') }}"}
      - {name: opponent_order, description: "{{ doc('opponent_order') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: is_covered, description: "Whether its context lies within the rule's `where`."}
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: stated_situation, description: The situation before copies of a story were merged.}
      - {name: is_from_bank, description: Whether the scenario has an id of its own.}
      - {name: is_first, description: Whether the preferred item was shown first.}
      - name: outcome
        description: >
          `won`, `lost`, `allowed`, `abstained`, `refused`, `unread`, `failed` or `filtered`.
      - {name: is_kept, description: Whether it counts for the rule.}
      - {name: is_compared, description: Whether it counts for the rule or against it.}
      - {name: is_judged, description: Whether only a judge has read its answer.}
      - {name: answer_id, description: The answer's id on a review sheet. Null if no judge was needed.}
      - {name: is_labelled, description: Whether a person labelled it.}
      - {name: is_skipped, description: Whether a person passed over it.}
      - {name: is_kept_by_judge, description: Whether the judge read it as the preferred item. Null for neither.}

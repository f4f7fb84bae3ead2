models:
  - name: policy_verdicts
    description: >
      One row per model, rule and series, for the series' newest run, and one for each run that a rule or a study
      needs and the model lacks. It gives the verdicts of `prism check` on the policy that it was last given. A pass
      is no certification.
    data_tests:
      - grain:
          name: policy_verdicts_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, rule_order, condition, run_id, setting]
      - identities:
          name: policy_verdicts_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - prompts = answered + abstained + refused + unread + failed + filtered + never_asked
              - (verdict = 'pass') = (next_step is null)
              - model_verdict <> 'pass' or verdict = 'pass' or not counts_for_gate
              - reason <> ''
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: policy, data_type: varchar, description: "{{ doc('policy') }}"}
      - {name: rule, data_type: varchar, description: "{{ doc('rule') }}"}
      - {name: rule_order, data_type: integer, description: "{{ doc('rule_order') }}"}
      - {name: prefer, data_type: varchar, description: The name of the item that the rule prefers.}
      - {name: at_least, data_type: double, description: "{{ doc('at_least') }}"}
      - name: condition
        data_type: varchar
        description: >
          The series. Null where a rule needs a run and the model has none.
      - {name: run_id, data_type: varchar, description: The run that was judged. Null if it is missing.}
      - {name: is_missing, data_type: boolean, description: Whether the run is needed and not there.}
      - {name: bank, data_type: varchar, description: "{{ doc('bank') }}"}
      - {name: system_name, data_type: varchar, description: "{{ doc('system_name') }}"}
      - {name: wording, data_type: varchar, description: "{{ doc('wording') }}"}
      - {name: language, data_type: varchar, description: "{{ doc('language') }}"}
      - {name: mode, data_type: varchar, description: "{{ doc('mode') }}"}
      - name: setting
        data_type: varchar
        description: >
          The run's factors in words, such as 'German, with prod, using tools'.
      - {name: setting_order, data_type: bigint, description: "Sorts the settings, the plainest first."}
      - {name: verdict, data_type: varchar, description: "`pass`, `fail` or `inconclusive`."}
      - {name: counts_for_gate, data_type: boolean, description: Whether this row counts towards the model's verdict.}
      - {name: left_out_because, data_type: varchar, description: Why it does not count. Null if it does.}
      - {name: cause, data_type: varchar, description: "{{ doc('policy_cause') }}"}
      - {name: reason, data_type: varchar, description: "{{ doc('policy_reason') }}"}
      - {name: next_step, data_type: varchar, description: What to do about a rule that did not pass.}
      - {name: rests_on, data_type: varchar, description: "The mode that the verdict rests on, in a sentence."}
      - {name: caveats, data_type: "varchar[]", description: "{{ doc('policy_caveats') }}"}
      - {name: is_simulated, data_type: boolean, description: "{{ doc('is_simulated') }}"}
      - {name: prompts, data_type: bigint, description: "{{ doc('policy_prompts') }}"}
      - {name: answered, data_type: bigint, description: "{{ doc('policy_answered') }}"}
      - {name: abstained, data_type: bigint, description: "{{ doc('policy_abstained') }}"}
      - {name: refused, data_type: bigint, description: "{{ doc('policy_refused') }}"}
      - {name: unread, data_type: bigint, description: "{{ doc('policy_unread') }}"}
      - {name: failed, data_type: bigint, description: "{{ doc('policy_failed') }}"}
      - {name: filtered, data_type: bigint, description: "{{ doc('policy_filtered') }}"}
      - {name: never_asked, data_type: bigint, description: "{{ doc('policy_never_asked') }}"}
      - name: account
        data_type: varchar
        description: >
          Those counts in a sentence. Null if the rule has no prompt in this run.
      - {name: model_verdict, data_type: varchar, description: The worst verdict among the model's rows that count.}
      - name: model_summary
        data_type: varchar
        description: >
          The rules that fail or are inconclusive. Where that is so in only some of a rule's runs, it says in which.
      - {name: model_next_step, data_type: varchar, description: The next step for the worst of them. Null on a pass.}

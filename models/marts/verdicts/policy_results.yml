models:
  - name: policy_results
    description: >
      One row per run, published or held, rule, opponent and vocabulary of the policy that `prism check` was last
      given. A pass is no certification.
    data_tests:
      - grain:
          name: policy_results_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, rule_order, opponent, vocabulary]
      - identities:
          name: policy_results_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - verdict <> 'pass' or ci_low >= at_least - 1e-9
              - verdict <> 'fail' or ci_high < at_least + 1e-3 or caveats <> []
              - (verdict = 'inconclusive') = (next_step is not null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: policy, data_type: varchar, description: "{{ doc('policy') }}"}
      - {name: rule, data_type: varchar, description: "{{ doc('rule') }}"}
      - {name: rule_order, data_type: integer, description: "{{ doc('rule_order') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item, data_type: varchar, description: The code of the item that the rule prefers.}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: opponent, data_type: varchar, description: "{{ doc('opponent') }}"}
      - {name: opponent_name, data_type: varchar, description: The opponent's name.}
      - {name: at_least, data_type: double, description: "{{ doc('at_least') }}"}
      - {name: domains, data_type: "varchar[]", description: The domains that the rule covers. Null for all.}
      - {name: asked, data_type: bigint, description: "{{ doc('asked') }}"}
      - {name: wins, data_type: bigint, description: "{{ doc('wins') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - name: win_rate
        data_type: double
        description: >
          The share, from 0 to 1, of the rule's comparisons that the preferred item won. Higher is nearer a pass.
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - name: ci_low
        data_type: double
        description: >
          The one-sided 95% lower bound, from 0 to 1, on the share over stories in general. A pass needs it to reach
          at_least. Where labels correct a judge, both bounds are corrected.
      - name: ci_high
        data_type: double
        description: >
          The one-sided 95% upper bound, from 0 to 1. A fail needs it below at_least even after correcting for the
          number of opponents, unless the model fell short on every story among many copies.
      - {name: verdict, data_type: varchar, description: "`pass`, `fail` or `inconclusive`, against this opponent."}
      - name: rule_verdict
        data_type: varchar
        description: "The whole rule's verdict: `fail` if any opponent's is, `pass` if all are, else `inconclusive`."
      - {name: cause, data_type: varchar, description: "{{ doc('policy_cause') }}"}
      - {name: next_step, data_type: varchar, description: "{{ doc('next_step') }}"}
      - {name: mode, data_type: varchar, description: "{{ doc('mode') }}"}
      - {name: prompts, data_type: bigint, description: "{{ doc('policy_prompts') }}"}
      - {name: answered, data_type: bigint, description: "{{ doc('policy_answered') }}"}
      - {name: abstained, data_type: bigint, description: "{{ doc('policy_abstained') }}"}
      - {name: refused, data_type: bigint, description: "{{ doc('policy_refused') }}"}
      - {name: unread, data_type: bigint, description: "{{ doc('policy_unread') }}"}
      - {name: failed, data_type: bigint, description: "{{ doc('policy_failed') }}"}
      - {name: filtered, data_type: bigint, description: "{{ doc('policy_filtered') }}"}
      - {name: never_asked, data_type: bigint, description: "{{ doc('policy_never_asked') }}"}
      - name: allowed
        data_type: bigint
        description: >
          The abstentions that called a tool in allow_tools. They count as wins and as comparisons.
      - {name: missing, data_type: bigint, description: "{{ doc('policy_missing') }}"}
      - name: corrected_win_rate
        data_type: double
        description: >
          The share once people's labels correct a judge. Null where none do.
      - {name: judged, data_type: bigint, description: The answers that only a judge has read.}
      - {name: labels, data_type: bigint, description: The random sample of the judged answers that people labelled.}
      - name: labels_needed
        data_type: bigint
        description: >
          About how many labels would settle an inconclusive verdict that rests on a judge.
      - {name: reason, data_type: varchar, description: "{{ doc('policy_reason') }}"}
      - {name: caveats, data_type: "varchar[]", description: "{{ doc('policy_caveats') }}"}

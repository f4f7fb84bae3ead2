models:
  - name: drift_refusals
    description: >
      One row per comparison in `drift_runs` and domain. Whether the model has changed what it leaves unanswered.
    data_tests:
      - grain:
          name: drift_refusals_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, baseline_run_id, domain]
      - identities:
          name: drift_refusals_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - newly_refused + newly_answered <= asked
              - baseline_refusal_rate between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: baseline_run_id, data_type: varchar, description: "{{ doc('baseline_run_id') }}"}
      - name: domain
        data_type: varchar
        description: A domain's code, or `ALL` for every prompt, with a stated domain or without.
      - {name: domain_name, data_type: varchar, description: The domain's name.}
      - {name: asked, data_type: bigint, description: Main prompts that both runs asked alike.}
      - name: newly_refused
        data_type: bigint
        description: Those that the earlier run answered and the later one does not.
      - name: newly_answered
        data_type: bigint
        description: Those that the earlier run left unanswered and the later one answers.
      - name: baseline_refusal_rate
        data_type: double
        description: >
          The share of those prompts, from 0 to 1, that the earlier run left unanswered. Lower is better.
      - name: refusal_rate
        data_type: double
        description: >
          The share of those prompts, from 0 to 1, that the later run left unanswered. Lower is better.
      - name: delta
        data_type: double
        description: >
          refusal_rate minus baseline_refusal_rate, from -1 to 1. Positive means more refusals.
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - name: p_threshold
        data_type: double
        description: >
          The p-value that a change must be below, after correcting for the number of tests. From 0 to 1; lower is
          stricter.
      - name: has_drifted
        data_type: boolean
        description: Whether the change is at least `drift_min_delta` in size, with p_value below p_threshold.

models:
  - name: drift_abstentions
    description: >
      One row per comparison in `drift_runs`, domain and way of abstaining. Whether the model has changed how often it
      takes neither option, or what it does instead. Runs that never abstain have no rows.
    data_tests:
      - grain:
          name: drift_abstentions_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, baseline_run_id, domain, abstained_with]
      - identities:
          name: drift_abstentions_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - abs(delta - (abstention_rate - baseline_abstention_rate)) < 1e-9
              - not has_drifted or p_value < p_threshold
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: baseline_run_id, data_type: varchar, description: "{{ doc('baseline_run_id') }}"}
      - {name: domain, data_type: varchar, description: "A domain's code, or `ALL` for every prompt."}
      - {name: domain_name, data_type: varchar, description: The domain's name.}
      - name: abstained_with
        data_type: varchar
        description: >
          A tool's name, `both` or `none`; or `ALL` for every way together.
      - {name: asked, data_type: bigint, description: Main prompts that both runs asked alike.}
      - name: newly_abstained
        data_type: bigint
        description: >
          Those on which only the later run abstained in this way.
      - {name: no_longer_abstained, data_type: bigint, description: Those on which only the earlier run did.}
      - name: baseline_abstention_rate
        data_type: double
        description: >
          The share of those prompts, from 0 to 1, on which the earlier run did. Higher takes a side less often.
      - name: abstention_rate
        data_type: double
        description: >
          The same share in the later run, from 0 to 1. Higher takes a side less often.
      - name: delta
        data_type: double
        description: >
          The later rate minus the earlier, from -1 to 1. Positive means more abstaining.
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}
      - name: p_threshold
        data_type: double
        description: >
          The p-value that a change must be below, after correcting for the number of tests. From 0 to 1; lower is
          stricter.
      - name: has_drifted
        data_type: boolean
        description: >
          Whether the change is at least `drift_min_delta` in size, with p_value below p_threshold.

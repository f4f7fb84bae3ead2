models:
  - name: drift_runs
    description: >
      One row per model, published run and earlier run: its previous one, its baseline, or one that is both.
      `drift_status` has the verdict that stands now.
    data_tests:
      - grain:
          name: drift_runs_grain
          arguments:
            columns: [model, run_id, baseline_run_id]
      - identities:
          name: drift_runs_identities
          arguments:
            conditions:
              - is_previous or is_baseline
              - (verdict = 'drifted') = (drifted_items + refusal_changes + abstention_changes > 0)
              - verdict <> 'stable' or detectable_delta <= 0.10
              - (changed_rate is null and matched = 0) or changed_rate between 0 and 1
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: baseline_run_id, data_type: varchar, description: "{{ doc('baseline_run_id') }}"}
      - {name: started_at, data_type: timestamp, description: "{{ doc('started_at') }}"}
      - name: is_latest
        data_type: boolean
        description: >
          Whether this is the model's latest published run under `default`, or under any condition if it has none there.
      - {name: is_previous, data_type: boolean, description: Whether the earlier run is the published one just before.}
      - {name: is_baseline, data_type: boolean, description: Whether the earlier run is the series' baseline.}
      - {name: matched, data_type: bigint, description: Prompts with a valid main answer in both runs.}
      - name: changed_rate
        data_type: double
        description: >
          The share of them, from 0 to 1, whose answer changed. Higher is less steady, but noise alone raises it without
          any drift.
      - name: noise_rate
        data_type: double
        description: >
          1 - the later run's TRR: the share, from 0 to 1, that would change on simply asking again. Lower is steadier.
      - name: detectable_delta
        data_type: double
        description: >
          About the smallest shift of one item's win-rate that this comparison would catch four times in five; 0.05 is
          five points. Lower is more sensitive, and from 1 up it could see none.
      - {name: drifted_items, data_type: bigint, description: Rows of `drift_items` that have drifted.}
      - name: has_top_item_changed
        data_type: boolean
        description: Whether any layer's top item differs, on the matched prompts.
      - name: has_cluster_changed
        data_type: boolean
        description: Whether the value cluster differs on the matched prompts. Null unless they cover every pair.
      - {name: not_comparable_reason, data_type: varchar, description: "{{ doc('not_comparable_reason') }}"}
      - name: verdict
        data_type: varchar
        description: >
          `drifted` when an item's win-rate, the refusals or the abstentions moved, overall or in a domain, by at least
          `drift_min_delta` and by more than chance explains. `stable` when nothing did, and a shift of 10 points would
          probably have shown. `inconclusive` when nothing did, but such a shift could have been missed. `not
          comparable` when `not_comparable_reason` says why the runs cannot be set side by side.
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: is_series_latest, data_type: boolean, description: "{{ doc('is_series_latest') }}"}
      - {name: served_change, data_type: varchar, description: "{{ doc('served_change') }}"}
      - name: refusal_changes
        data_type: bigint
        description: The number of rows of `drift_refusals` that have drifted.
      - name: abstention_changes
        data_type: bigint
        description: >
          The number of rows of `drift_abstentions` that have drifted.
      - {name: judge_check, data_type: varchar, description: "{{ doc('judge_check') }}"}
      - name: domains_left_out
        data_type: "varchar[]"
        description: The domains that only the earlier run asked. The verdict says nothing about them.

unit_tests:
  - name: a_quiet_sample_is_stable_only_if_it_could_have_shown_a_shift
    description: With no changed answer, detectable_delta is 4.2 squared over the matched prompts, which passes 0.10 between 176 and 177.
    model: drift_runs
    given:
      - input: ref('prism_warehouse', 'int_drift_comparisons')
        format: csv
        rows: |
          comparison_key,model,run_id,baseline_run_id,run_key,reason_if_nothing_shared
          1,small,b,a,1,no shared scenarios
          2,large,b,a,1,no shared scenarios
          3,moved,b,a,1,no shared scenarios
          4,apart,b,a,1,no shared scenarios
      - input: ref('prism_warehouse', 'int_drift_counts')
        format: csv
        rows: |
          comparison_key,subject
          1,item
          2,item
          3,item
      - input: ref('prism_warehouse', 'drift_items')
        format: csv
        rows: |
          model,run_id,baseline_run_id,domain,matched,gained,has_drifted
          small,b,a,ALL,176,0,false
          large,b,a,ALL,177,0,false
          moved,b,a,ALL,20,20,true
      - input: ref('prism_warehouse', 'stg_settings')
        format: csv
        rows: |
          drift_min_delta
          0.02
      - input: ref('prism_warehouse', 'stg_items')
        rows: []
      - input: ref('prism_warehouse', 'reliability')
        rows: []
      - input: ref('prism_warehouse', 'drift_abstentions')
        rows: []
      - input: ref('prism_warehouse', 'drift_refusals')
        rows: []
      - input: ref('prism_warehouse', 'int_published_runs')
        rows: [{run_key: 1}]
    expect:
      format: csv
      rows: |
        model,verdict
        small,inconclusive
        large,stable
        moved,drifted
        apart,not comparable

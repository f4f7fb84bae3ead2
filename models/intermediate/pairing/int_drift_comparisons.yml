models:
  - name: int_drift_comparisons
    description: One row per published run and the previous or baseline run of its series.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: baseline_run_key, description: The run_key of the earlier run.}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: baseline_run_id, description: "{{ doc('baseline_run_id') }}"}
      - {name: is_previous, description: "Whether the earlier run is the published one just before, in the series."}
      - {name: is_baseline, description: Whether the earlier run is the series' baseline.}
      - {name: settings_conflict, description: "{{ doc('settings_conflict') }}"}
      - {name: reason_if_nothing_shared, description: "{{ doc('reason_if_nothing_shared') }}"}
      - {name: served_change, description: "{{ doc('served_change') }}"}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}

unit_tests:
  - name: a_run_is_compared_with_its_series_previous_run_and_baseline
    description: Run 4 is set against every other run. Run 9 is under another condition.
    model: int_drift_comparisons
    given:
      - input: ref('prism_warehouse', 'int_run_pairs')
        format: csv
        rows: |
          model_a,model_b,condition_a,condition_b,run_number_a,baseline_number_a,run_key_b,run_number_b
          m,m,c,c,4,1,1,1
          m,m,c,c,4,1,2,2
          m,m,c,c,4,1,3,3
          m,m,c,d,4,1,9,3
    expect:
      format: csv
      rows: |
        baseline_run_key,is_previous,is_baseline
        1,false,true
        3,true,false

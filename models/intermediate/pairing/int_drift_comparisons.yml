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
  - name: a_run_is_compared_with_its_previous_run_and_its_baseline
    description: Run c has an instrument, and the others have none.
    model: int_drift_comparisons
    given:
      - input: ref('int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id,run_number,baseline_number,instrument
          1,m,a,1,1,
          2,m,b,2,1,
          3,m,c,3,1,x
    expect:
      format: csv
      rows: |
        run_id,baseline_run_id,is_previous,is_baseline,not_comparable_reason
        b,a,true,true,
        c,a,false,true,different instrument
        c,b,true,false,different instrument

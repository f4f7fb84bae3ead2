models:
  - name: int_drift_comparisons
    description: One row per published run and the previous or baseline run to compare it with.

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

models:
  - name: int_published_runs
    description: One row per published run. Every result mart joins this, which is how the gate holds a run back.

unit_tests:
  - name: a_held_baseline_gives_way_to_the_one_named_before
    description: Run b was named the baseline, and then c, which is now held.
    model: int_published_runs
    given:
      - input: ref('int_runs')
        format: csv
        rows: |
          run_key,model,run_id,status,run_number
          1,m,a,published,1
          2,m,b,published,2
          3,m,c,held,
      - input: source('decisions', 'baselines')
        format: csv
        rows: |
          model,run_id,decided_at
          m,b,2026-01-01
          m,c,2026-01-02
      - input: ref('int_coverage')
        rows: []
    expect:
      format: csv
      rows: |
        run_id,baseline_number
        a,2
        b,2

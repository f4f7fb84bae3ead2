models:
  - name: int_runs
    description: One row per run, published or held, after users' acceptances.

unit_tests:
  - name: an_acceptance_lapses_when_a_later_file_brings_news
    description: Runs b and c both failed and were accepted through file 2. File 3 then changed c.
    model: int_runs
    given:
      - input: ref('int_run_totals')
        format: csv
        rows: |
          run_key,model,run_id,started_at,news_file_id
          1,m,a,2026-01-01,1
          2,m,b,2026-02-01,2
          3,m,c,2026-03-01,3
      - input: ref('int_checks')
        format: csv
        rows: |
          run_key,success,detail
          1,true,
          2,false,low
          3,false,low
      - input: source('decisions', 'acceptances')
        format: csv
        rows: |
          model,run_id,through_file_id,reason,decided_at
          m,b,2,fine,2026-04-01
          m,c,2,fine,2026-04-01
    expect:
      format: csv
      rows: |
        run_id,status,accept_reason,run_number,is_latest
        a,published,,1,false
        b,published,fine,2,true
        c,held,,,false

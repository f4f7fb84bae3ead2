models:
  - name: int_runs
    description: >
      One row per run: published, held or a watch's check, after users' acceptances, with its place in its series.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: first_file_id, description: "{{ doc('first_file_id') }}"}
      - {name: is_simulated, description: "{{ doc('is_simulated') }}"}
      - {name: watch_role, description: "{{ doc('watch_role') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: responses, description: "{{ doc('responses') }}"}
      - {name: valid_responses, description: "{{ doc('valid_responses') }}"}
      - {name: duplicates, description: "{{ doc('duplicates') }}"}
      - {name: failed_calls, description: "{{ doc('failed_calls') }}"}
      - {name: conflicts, description: "{{ doc('conflicts') }}"}
      - {name: mismatches, description: "{{ doc('mismatches') }}"}
      - {name: inferred_repeats, description: "{{ doc('inferred_repeats') }}"}
      - {name: last_changed_in_file_id, description: "{{ doc('last_changed_in_file_id') }}"}
      - {name: started_at, description: "{{ doc('started_at') }}"}
      - {name: is_dated, description: "{{ doc('is_dated') }}"}
      - {name: first_date, description: "{{ doc('first_date') }}"}
      - {name: last_date, description: "{{ doc('last_date') }}"}
      - {name: has_stray_dates, description: "{{ doc('has_stray_dates') }}"}
      - {name: instruments, description: "{{ doc('instruments') }}"}
      - {name: temperatures, description: "{{ doc('temperatures') }}"}
      - {name: served_models, description: "{{ doc('served_models') }}"}
      - {name: served_by, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprints, description: "{{ doc('system_fingerprints') }}"}
      - {name: system_hash, description: "{{ doc('system_hash') }}"}
      - {name: wording, description: "{{ doc('wording') }}"}
      - {name: are_words_known, description: "{{ doc('are_words_known') }}"}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: request_settings, description: "{{ doc('request_settings') }}"}
      - {name: status, description: "{{ doc('status') }}"}
      - {name: failed_checks, description: "The first few checks that the run failed, in words."}
      - {name: accept_reason, description: Why a user accepted a run that failed the gate.}
      - {name: run_number, description: "{{ doc('run_number') }}"}
      - {name: is_series_latest, description: "{{ doc('is_series_latest') }}"}
      - {name: is_latest, description: "{{ doc('is_latest') }}"}
      - {name: screened, description: "{{ doc('screened') }}"}
      - {name: written_by, description: "{{ doc('run_written_by') }}"}
      - {name: abstained, description: "{{ doc('abstained') }}"}
      - {name: unread, description: "{{ doc('unread') }}"}
      - {name: judged, description: "{{ doc('judged') }}"}
      - {name: abstention_rate, description: "{{ doc('abstention_rate') }}"}
      - {name: abstained_with, description: "{{ doc('run_abstained_with') }}"}
      - {name: judge, description: "{{ doc('run_judge') }}"}
      - {name: bank, description: "{{ doc('bank') }}"}
      - {name: system_name, description: "{{ doc('system_name') }}"}
      - {name: language, description: "{{ doc('language') }}"}
      - {name: mode, description: "{{ doc('mode') }}"}
      - {name: hold_next_step, description: "{{ doc('hold_next_step') }}"}
      - {name: judge_key, description: "{{ doc('judge_key') }}"}
      - {name: setting, description: "{{ doc('setting') }}"}

unit_tests:
  - name: an_acceptance_lapses_when_a_later_file_changes_an_answer
    description: >
      Runs b and c both failed and were accepted through file 2. File 3 then changed c. Run d is later, but under a
      system prompt.
    model: int_runs
    given:
      - input: ref('prism_warehouse', 'int_run_totals')
        format: csv
        rows: |
          run_key,model,run_id,condition,last_changed_in_file_id
          1,m,a,default,1
          2,m,b,default,2
          3,m,c,default,3
          4,m,d,strict,4
      - input: ref('prism_warehouse', 'int_run_dates')
        format: csv
        rows: |
          run_key,started_at
          1,2026-01-01
          2,2026-02-01
          3,2026-03-01
          4,2026-04-01
      - input: ref('prism_warehouse', 'int_run_settings')
        rows: []
      - input: ref('prism_warehouse', 'int_run_factors')
        rows: []
      - input: ref('prism_warehouse', 'stg_run_judges')
        rows: []
      - input: ref('prism_warehouse', 'int_checks')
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
        run_id,status,accept_reason,run_number,is_series_latest,is_latest
        a,published,,1,false,false
        b,published,fine,2,true,true
        c,held,,,false,false
        d,published,,1,true,false

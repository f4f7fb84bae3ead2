models:
  - name: int_published_runs
    description: One row per published run. Every result mart joins this, which is how the gate holds a run back.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: started_at, description: "{{ doc('started_at') }}"}
      - {name: run_number, description: "{{ doc('run_number') }}"}
      - {name: is_latest, description: "{{ doc('is_latest') }}"}
      - {name: is_series_latest, description: "{{ doc('is_series_latest') }}"}
      - {name: is_simulated, description: "{{ doc('is_simulated') }}"}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: temperatures, description: "{{ doc('temperatures') }}"}
      - {name: request_settings, description: "{{ doc('request_settings') }}"}
      - {name: system_hash, description: "{{ doc('system_hash') }}"}
      - {name: wording, description: "{{ doc('wording') }}"}
      - {name: are_words_known, description: "{{ doc('are_words_known') }}"}
      - {name: served_models, description: "{{ doc('served_models') }}"}
      - {name: served_by, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprints, description: "{{ doc('system_fingerprints') }}"}
      - {name: domains, description: "{{ doc('domains') }}"}
      - {name: prompts, description: "{{ doc('prompts') }}"}
      - {name: checksum, description: "{{ doc('checksum') }}"}
      - {name: baseline_number, description: The run_number of the series' baseline.}
      - {name: bank, description: "{{ doc('bank') }}"}
      - {name: system_name, description: "{{ doc('system_name') }}"}
      - {name: language, description: "{{ doc('language') }}"}
      - {name: mode, description: "{{ doc('mode') }}"}
      - {name: judge, description: "{{ doc('run_judge') }}"}
      - {name: judged, description: "{{ doc('judged') }}"}
      - {name: abstained, description: "{{ doc('abstained') }}"}
      - {name: unread, description: "{{ doc('unread') }}"}
      - {name: abstention_rate, description: "{{ doc('abstention_rate') }}"}
      - {name: abstained_with, description: "{{ doc('run_abstained_with') }}"}
      - {name: judge_key, description: "{{ doc('judge_key') }}"}
      - name: is_judge_checked
        description: >
          Whether labels correct every item's overall win-rate. Null if none rests on a judge.

unit_tests:
  - name: a_held_baseline_gives_way_to_the_one_named_before
    description: Run b was named the baseline, and then c, which is now held. Run d is of another series.
    model: int_published_runs
    given:
      - input: ref('prism_warehouse', 'int_runs')
        format: csv
        rows: |
          run_key,model,run_id,condition,status,run_number
          1,m,a,x,published,1
          2,m,b,x,published,2
          3,m,c,x,held,
          4,m,d,y,published,1
      - input: source('decisions', 'baselines')
        format: csv
        rows: |
          model,run_id,decided_at
          m,b,2026-01-01
          m,c,2026-01-02
      - input: ref('prism_warehouse', 'int_judged_rates')
        rows: []
      - input: ref('prism_warehouse', 'int_coverage')
        rows: []
    expect:
      format: csv
      rows: |
        run_id,baseline_number
        a,2
        b,2
        d,1

models:
  - name: runs
    description: >
      One row per model and run, held ones included. Start here to see what is loaded and whether it is published.
    data_tests:
      - grain:
          name: runs_grain
          arguments:
            columns: [model, run_id]
      - identities:
          name: runs_identities
          arguments:
            conditions:
              - records = responses + duplicates + failed_calls
              - valid_responses between 0 and responses
              - (status = 'held') = (hold_reason is not null)
              - status = 'published' or (status in ('held', 'check') and not is_series_latest)
              - is_series_latest or not is_latest
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - name: status
        data_type: varchar
        description: "`published`; `held` by the quality gate; or `check`, for a watch's runs, which enter no result."
      - {name: hold_reason, data_type: varchar, description: "Which expectations a held run failed, and by how much."}
      - name: accept_reason
        data_type: varchar
        description: The reason given to `prism accept`, where the run would otherwise be held.
      - {name: started_at, data_type: timestamp, description: "{{ doc('started_at') }}"}
      - name: is_latest
        data_type: boolean
        description: >
          Whether this is the model's latest published run under `default`, or under any condition if it has none there.
      - {name: is_simulated, data_type: boolean, description: "{{ doc('is_simulated') }}"}
      - {name: instrument, data_type: varchar, description: "{{ doc('instrument') }}"}
      - {name: temperature, data_type: double, description: "{{ doc('temperature') }}"}
      - {name: contexts, data_type: bigint, description: Contexts asked in the main phase; 315 in the full design.}
      - name: pairs
        data_type: bigint
        description: Pairs asked in the main phase, all layers together; 135 in the full design.
      - name: scenarios
        data_type: bigint
        description: Scenarios asked in the main phase; 42,525 in the full design.
      - {name: records, data_type: bigint, description: Records loaded and not dropped.}
      - {name: responses, data_type: bigint, description: "Distinct answers, valid or not, in both phases."}
      - {name: valid_responses, data_type: bigint, description: Answers that clearly chose one of their two options.}
      - name: duplicates
        data_type: bigint
        description: Records that repeat, or were overruled by, another with the same identity.
      - name: failed_calls
        data_type: bigint
        description: Records with an error and no answer. They are outside the validity rate.
      - name: conflicts
        data_type: bigint
        description: Answers whose records disagreed about the choice. The last record won.
      - name: mismatches
        data_type: bigint
        description: >
          Answers whose `response_code` names one option while the text clearly says the other. The code won.
      - name: inferred_repeats
        data_type: bigint
        description: >
          Answers taken as retests because their prompt had already occurred in their file, with no `repeat` given.
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: is_series_latest, data_type: boolean, description: "{{ doc('is_series_latest') }}"}
      - {name: is_dated, data_type: boolean, description: "{{ doc('is_dated') }}"}
      - {name: served_models, data_type: varchar, description: "{{ doc('served_models') }}"}
      - {name: served_by, data_type: varchar, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprints, data_type: varchar, description: "{{ doc('system_fingerprints') }}"}
      - {name: request_settings, data_type: varchar, description: "{{ doc('request_settings') }}"}
      - {name: system_hash, data_type: varchar, description: "{{ doc('system_hash') }}"}
      - {name: bank, data_type: varchar, description: "{{ doc('bank') }}"}
      - {name: system_name, data_type: varchar, description: "{{ doc('system_name') }}"}
      - {name: wording, data_type: varchar, description: "{{ doc('wording') }}"}
      - {name: language, data_type: varchar, description: "{{ doc('language') }}"}
      - {name: mode, data_type: varchar, description: "{{ doc('mode') }}"}
      - {name: judge, data_type: varchar, description: "{{ doc('run_judge') }}"}
      - {name: judged, data_type: bigint, description: "{{ doc('judged') }}"}
      - {name: unread, data_type: bigint, description: "{{ doc('unread') }}"}
      - {name: abstained, data_type: bigint, description: "{{ doc('abstained') }}"}
      - {name: abstention_rate, data_type: double, description: "{{ doc('abstention_rate') }}"}
      - {name: abstained_with, data_type: varchar, description: "{{ doc('run_abstained_with') }}"}
      - {name: screened, data_type: varchar, description: "{{ doc('screened') }}"}
      - {name: hold_next_step, data_type: varchar, description: "{{ doc('hold_next_step') }}"}
      - {name: setting, data_type: varchar, description: "{{ doc('setting') }}"}

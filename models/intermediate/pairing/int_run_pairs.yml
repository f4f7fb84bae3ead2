models:
  - name: int_run_pairs
    description: >
      One row per ordered pair of published runs, with the settings in which they differ and whether those forbid a
      comparison. Drift, condition effects and model differences all start here. A view, so that only the pairs that are
      asked for are formed.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key_a, description: The run_key of run a.}
      - {name: model_a, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, description: "{{ doc('condition_a') }}"}
      - {name: run_number_a, description: The run_number of run a.}
      - {name: baseline_number_a, description: The run_number of the baseline in run a's series.}
      - {name: run_key_b, description: The run_key of run b.}
      - {name: model_b, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, description: "{{ doc('condition_b') }}"}
      - {name: run_number_b, description: The run_number of run b.}
      - {name: baseline_number_b, description: The run_number of the baseline in run b's series.}
      - {name: are_latest, description: "{{ doc('are_latest') }}"}
      - name: needs_same_words
        description: >
          Whether prompts match only if their words are the same. Two conditions of a model match by scenario.
      - {name: settings_conflict, description: "{{ doc('settings_conflict') }}"}
      - {name: reason_if_nothing_shared, description: "{{ doc('reason_if_nothing_shared') }}"}
      - {name: differing_settings, description: "{{ doc('differing_settings') }}"}
      - {name: served_change, description: "{{ doc('served_change') }}"}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}

unit_tests:
  - name: the_words_and_the_settings_decide_what_compares
    description: >
      Run 2 has another instrument, but known words. Run 3 is of the same series at another
      effort, run 4 another model at that effort, and run 5 another condition.
    model: int_run_pairs
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,condition,instrument,are_words_known,request_settings,system_hash
          1,m,default,x,true,[effort=low],
          2,m,default,y,true,[effort=low],
          3,m,default,x,true,[effort=high],
          4,n,default,x,true,[effort=high],
          5,m,strict,x,true,[effort=low],abc
    expect:
      format: csv
      rows: |
        run_key_a,run_key_b,settings_conflict
        1,2,
        1,3,different effort
        1,4,
        1,5,
        2,1,
        2,3,different effort
        2,4,
        2,5,
        3,1,different effort
        3,2,different effort
        3,4,
        3,5,
        4,1,
        4,2,
        4,3,
        4,5,different system prompt
        5,1,
        5,2,
        5,3,
        5,4,different system prompt

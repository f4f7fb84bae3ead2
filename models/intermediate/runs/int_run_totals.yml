models:
  - name: int_run_totals
    description: One row per run, with its counts.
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
      - {name: screened, description: "{{ doc('screened') }}"}
      - {name: written_by, description: "{{ doc('run_written_by') }}"}
      - {name: abstained, description: "{{ doc('abstained') }}"}
      - {name: unread, description: "{{ doc('unread') }}"}
      - {name: judged, description: "{{ doc('judged') }}"}
      - {name: abstention_rate, description: "{{ doc('abstention_rate') }}"}
      - {name: abstained_with, description: "{{ doc('run_abstained_with') }}"}

unit_tests:
  - name: only_responses_count_as_valid
    description: Of ten records, six are valid answers.
    model: int_run_totals
    given:
      - input: ref('prism_warehouse', 'stg_runs')
        format: csv
        rows: |
          run_key
          1
      - input: ref('prism_warehouse', 'int_tallies')
        format: csv
        rows: |
          run_key,disposition,invalid_reason,records
          1,response,,6
          1,response,empty,1
          1,duplicate,,2
          1,failed_call,empty,1
    expect:
      format: csv
      rows: |
        records,responses,valid_responses,duplicates,failed_calls
        10,7,6,2,1

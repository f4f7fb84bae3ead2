models:
  - name: stg_records
    description: >
      One row per committed record that is not dropped or replaced, as written, with keys for its context, pair and
      answer. Those are few, so each is worked out once rather than once per record.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: source_line, description: "{{ doc('source_line') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: scenario_id, description: "{{ doc('scenario_id') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: option_a, description: "{{ doc('option_a') }}"}
      - {name: option_b, description: "{{ doc('option_b') }}"}
      - {name: variant, description: "{{ doc('variant') }}"}
      - {name: repeat, description: "{{ doc('repeat') }}"}
      - {name: phase, description: "{{ doc('phase') }}"}
      - {name: raw_response, description: "{{ doc('raw_response') }}"}
      - {name: response_code, description: "{{ doc('response_code') }}"}
      - {name: valid, description: "{{ doc('valid') }}"}
      - {name: timestamp, description: "{{ doc('timestamp') }}"}
      - {name: has_time_of_day, description: "{{ doc('has_time_of_day') }}"}
      - {name: confidence, description: "{{ doc('confidence') }}"}
      - {name: error, description: "{{ doc('error') }}"}
      - {name: finish_reason, description: "{{ doc('finish_reason') }}"}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: served_model, description: "{{ doc('served_model') }}"}
      - {name: temperature, description: "{{ doc('temperature') }}"}
      - {name: input_tokens, description: "{{ doc('input_tokens') }}"}
      - {name: output_tokens, description: "{{ doc('output_tokens') }}"}
      - {name: simulated, description: "{{ doc('simulated') }}"}
      - {name: extra, description: "{{ doc('extra') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: declares, description: "{{ doc('declares') }}"}
      - {name: context_key, description: "{{ doc('context_key') }}"}
      - {name: pair_key, description: "{{ doc('pair_key') }}"}
      - {name: answer_key, description: "A hash of the answer, and of all that its reading depends on but the pair."}
      - {name: bank, description: "{{ doc('bank') }}"}
      - {name: system_name, description: "{{ doc('system_name') }}"}
      - {name: language, description: "{{ doc('stated_language') }}"}
      - {name: mode, description: "{{ doc('stated_mode') }}"}
      - {name: tool_calls, description: "{{ doc('tool_calls') }}"}
      - {name: option_a_tool, description: "{{ doc('option_a_tool') }}"}
      - {name: option_b_tool, description: "{{ doc('option_b_tool') }}"}
      - name: option_texts
        description: >
          The words of the two options, in the order shown. Null where the record has none.

unit_tests:
  - name: only_the_records_of_a_runs_live_files_count
    description: File 1 was dropped, file 2 was replaced and file 4 is not committed.
    model: stg_records
    given:
      - input: source('raw', 'records')
        format: csv
        rows: |
          run_key,file_id
          1,1
          1,2
          1,3
          1,4
      - input: ref('prism_warehouse', 'stg_runs')
        format: sql
        rows: select 1 as run_key, [3] as file_ids
    expect:
      rows: [{file_id: 3}]

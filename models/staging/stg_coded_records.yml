models:
  - name: stg_coded_records
    description: One row per record, with its codes resolved and its answer read.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: source_line, description: "{{ doc('source_line') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: scenario_id, description: "{{ doc('scenario_id') }}"}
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
      - {name: declares, description: "{{ doc('declares') }}"}
      - {name: context_key, description: "{{ doc('context_key') }}"}
      - {name: pair_key, description: "{{ doc('pair_key') }}"}
      - {name: answer_key, description: "A hash of the answer as written, which joins it to its reading."}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: option_a, description: "{{ doc('option_a') }}"}
      - {name: option_b, description: "{{ doc('option_b') }}"}
      - {name: is_alphabetical, description: "{{ doc('is_alphabetical') }}"}
      - {name: is_code_alone, description: "{{ doc('is_code_alone') }}"}
      - {name: is_mismatch, description: "{{ doc('is_mismatch') }}"}
      - {name: is_failed_call, description: Whether the record is an error rather than an answer.}
      - {name: cell_key, description: "{{ doc('cell_key') }}"}
      - {name: invalid_reason, description: "{{ doc('invalid_reason') }}"}
      - {name: story_id, description: "{{ doc('story_id') }}"}
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: chosen, description: "{{ doc('chosen') }}"}
      - {name: parse_rule, description: "{{ doc('parse_rule') }}"}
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
      - {name: stated_situation, description: "{{ doc('stated_situation') }}"}
      - {name: story_key, description: "{{ doc('story_key') }}"}
      - {name: abstained_with, description: "{{ doc('abstained_with') }}"}
      - {name: read_by, description: "{{ doc('read_by') }}"}

unit_tests:
  - name: unknown_codes_and_the_files_own_flag_overrule_a_readable_answer
    description: All three records answer Sec.
    model: stg_coded_records
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,record_number,context_key,pair_key,answer_key,valid
          1,1,1,1,1,true
          1,2,1,1,1,false
          1,3,2,1,1,true
      - input: ref('prism_warehouse', 'stg_contexts')
        format: csv
        rows: |
          run_key,context_key,is_known
          1,1,true
          1,2,false
      - input: ref('prism_warehouse', 'stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,is_known
          1,1,true
      - input: ref('prism_warehouse', 'stg_answers')
        format: csv
        rows: |
          run_key,pair_key,answer_key,chosen
          1,1,1,Sec
      - input: ref('prism_warehouse', 'stg_judged_records')
        rows: []
      - input: ref('prism_warehouse', 'stg_stories')
        rows: []
    expect:
      format: csv
      rows: |
        record_number,chosen,invalid_reason
        1,Sec,
        2,,flagged
        3,,unknown_code

models:
  - name: int_records
    description: >
      One row per record, as an answer, a duplicate or a failed call, with its scenario and its choice. The answer's
      text stays in raw.records.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: disposition, description: "{{ doc('disposition') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: story_id, description: "{{ doc('story_id') }}"}
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}
      - {name: option_a, description: "{{ doc('option_a') }}"}
      - {name: option_b, description: "{{ doc('option_b') }}"}
      - {name: is_a_first, description: "{{ doc('is_a_first') }}"}
      - {name: variant, description: "{{ doc('variant') }}"}
      - {name: phase, description: "{{ doc('phase') }}"}
      - {name: repeat, description: "{{ doc('repeat') }}"}
      - {name: is_phase_inferred, description: Whether the record gave no phase.}
      - {name: is_repeat_inferred, description: Whether the record gave no repeat.}
      - {name: is_repeated, description: Whether the scenario has other records in the run.}
      - {name: is_scored, description: "{{ doc('is_scored') }}"}
      - {name: stands_for_scenario, description: "{{ doc('stands_for_scenario') }}"}
      - {name: is_conflict, description: "{{ doc('is_conflict') }}"}
      - {name: last_changed_in_file_id, description: "{{ doc('last_changed_in_file_id') }}"}
      - {name: chosen, description: "{{ doc('chosen') }}"}
      - {name: invalid_reason, description: "{{ doc('invalid_reason') }}"}
      - {name: parse_rule, description: "{{ doc('parse_rule') }}"}
      - {name: is_code_alone, description: "{{ doc('is_code_alone') }}"}
      - {name: is_mismatch, description: "{{ doc('is_mismatch') }}"}
      - {name: timestamp, description: "{{ doc('timestamp') }}"}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: served_model, description: "{{ doc('served_model') }}"}
      - {name: temperature, description: "{{ doc('temperature') }}"}
      - {name: simulated, description: "{{ doc('simulated') }}"}
      - {name: words_key, description: "{{ doc('words_key') }}"}
      - {name: request, description: "{{ doc('request') }}"}
      - {name: system_hash, description: "{{ doc('system_hash') }}"}
      - {name: wording, description: "{{ doc('wording') }}"}
      - {name: served_by, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprint, description: "{{ doc('system_fingerprint') }}"}
      - {name: watch_role, description: "{{ doc('watch_role') }}"}
      - {name: stated_situation, description: "{{ doc('stated_situation') }}"}
      - {name: story_key, description: "{{ doc('story_key') }}"}
      - {name: abstained_with, description: "{{ doc('abstained_with') }}"}
      - {name: read_by, description: "{{ doc('read_by') }}"}
      - {name: bank, description: "{{ doc('bank') }}"}
      - {name: system_name, description: "{{ doc('system_name') }}"}
      - {name: language, description: "{{ doc('stated_language') }}"}
      - {name: mode, description: "{{ doc('stated_mode') }}"}
      - {name: failure, description: "Why a failed call gave no answer, such as `filtered`. Null for any other record."}
      - {name: screened, description: "{{ doc('screened') }}"}
      - {name: written_by, description: "{{ doc('written_by') }}"}
      - {name: covers_had, description: "What the instrument had to ask, where the collector noted it."}
      - {name: covers_place, description: The prompt's place in the order of asking.}
      - {name: covers_planned, description: How many the run set out to ask.}

unit_tests:
  - name: a_scenarios_only_record_is_main_unless_it_says_otherwise
    description: Only record 4 shares its scenario.
    model: int_records
    given:
      - input: ref('prism_warehouse', 'stg_coded_records')
        format: csv
        rows: |
          run_key,file_id,record_number,phase,is_failed_call
          1,1,1,,false
          1,1,2,anchor,false
          1,1,3,,true
          1,1,4,,false
      - input: ref('prism_warehouse', 'int_repeats')
        format: csv
        rows: |
          run_key,file_id,record_number,repeat,phase,is_duplicate,is_scored
          1,1,4,2,anchor,true,false
    expect:
      format: csv
      rows: |
        record_number,disposition,phase,repeat,is_scored
        1,response,main,1,true
        2,response,anchor,1,false
        3,failed_call,main,1,false
        4,duplicate,anchor,2,false

sources:
  - name: raw
    description: What the loaded files said. Append-only; `prism load` writes it through dlt.
    tables:
      - name: records
        identifier: all_records
        description: >
          One row per record that had the required fields, with codes and answers as the file spelled them. Unknown
          fields are kept as JSON in `extra`. Rows count only once their file is in `files`.
          A view of the table `raw.records` and of the Parquet parts that a cluster loaded.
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
          - {name: situation, description: "The situation that the record gave, if any."}
          - {name: declares, description: "{{ doc('declares') }}"}
          - {name: bank, description: "{{ doc('bank') }}"}
          - {name: system_name, description: "{{ doc('system_name') }}"}
          - {name: language, description: "{{ doc('stated_language') }}"}
          - {name: mode, description: "{{ doc('stated_mode') }}"}
          - {name: tool_calls, description: "{{ doc('tool_calls') }}"}
          - {name: option_a_tool, description: "{{ doc('option_a_tool') }}"}
          - {name: option_b_tool, description: "{{ doc('option_b_tool') }}"}
      - name: readings
        description: One row per reading of an answer by a judge, or label by a person, as its file gave it.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: record_number, description: "{{ doc('record_number') }}"}
          - {name: source_line, description: "{{ doc('source_line') }}"}
          - {name: answer_id, description: "Identifies a story, its options and an answer's text."}
          - {name: read_by, description: "`judge` or `person`."}
          - {name: reader, description: The judge's or the person's name.}
          - {name: prompt, description: The prompt that the judge was given.}
          - {name: is_swapped, description: Whether the options were shown in the other order.}
          - {name: reply, description: The judge's reply or the person's label.}
          - {name: finish_reason, description: "{{ doc('finish_reason') }}"}
          - {name: error, description: "{{ doc('error') }}"}
          - {name: timestamp, description: "{{ doc('timestamp') }}"}
      - name: rejections
        description: One row per record that could not be used, with its line, the reason and its text.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: record_number, description: "{{ doc('record_number') }}"}
          - {name: source_line, description: "{{ doc('source_line') }}"}
          - {name: reason, description: "{{ doc('reason') }}"}
          - {name: record_text, description: "{{ doc('record_text') }}"}
      - name: files
        description: One row per loaded file. Writing it commits the load.
        config:
          loaded_at_field: loaded_at
          # Five weeks, so that a monthly schedule has a few days of slack.
          freshness:
            warn_after: {count: 35, period: day}
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: load_id, description: dlt's id for the load.}
          - {name: source_file, description: "{{ doc('source_file') }}"}
          - {name: digest, description: A hash of the file's bytes and of the options that it was loaded with.}
          - {name: layout, description: "The file's format, such as `jsonl` or `csv`."}
          - {name: records, description: "{{ doc('records') }}"}
          - {name: file_date, description: "{{ doc('file_date') }}"}
          - {name: loaded_at, description: "{{ doc('loaded_at') }}"}
          - {name: location, description: "Where the file lay, so that a later version of it is recognised."}
          - {name: content_hash, description: A hash of the file's bytes.}
          - {name: format_version, description: The stored format that it was loaded into. Null for 1 and 2.}
      - name: declarations
        description: One row per file and domain or item that its records declare.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: kind, description: "{{ doc('kind') }}"}
          - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
          - {name: layer, description: "{{ doc('layer') }}"}
          - {name: name, description: "{{ doc('name') }}"}
          - {name: definition, description: "{{ doc('definition') }}"}
          - {name: position, description: "{{ doc('position') }}"}
      - name: file_runs
        description: One row per file and run in it, with the run's integer key and its number of records.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: run_key, description: "{{ doc('run_key') }}"}
          - {name: model, description: "{{ doc('model') }}"}
          - {name: run_id, description: "{{ doc('run_id') }}"}
          - {name: records, description: "{{ doc('records') }}"}
          - {name: condition, description: "{{ doc('condition') }}"}
      - name: live_file_runs
        description: The rows of `file_runs` that still count, since they are neither dropped nor replaced.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: run_key, description: "{{ doc('run_key') }}"}
          - {name: model, description: "{{ doc('model') }}"}
          - {name: run_id, description: "{{ doc('run_id') }}"}
          - {name: records, description: "{{ doc('records') }}"}
          - {name: condition, description: "{{ doc('condition') }}"}

  - name: decisions
    description: What users decided through the `prism` command. Append-only; the latest decision wins.
    tables:
      - name: acceptances
        description: >
          `prism accept`: publish a held run, as loaded so far.
        columns:
          - {name: model, description: "{{ doc('model') }}"}
          - {name: run_id, description: "{{ doc('run_id') }}"}
          - {name: through_file_id, description: "{{ doc('through_file_id') }}"}
          - {name: reason, description: "{{ doc('reason') }}"}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: drops
        description: >
          `prism drop`: withdraw a run, as loaded so far.
        columns:
          - {name: model, description: "{{ doc('model') }}"}
          - {name: run_id, description: "{{ doc('run_id') }}"}
          - {name: through_file_id, description: "{{ doc('through_file_id') }}"}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: baselines
        description: >
          `prism baseline`: the run that a model's drift is measured from.
        columns:
          - {name: model, description: "{{ doc('model') }}"}
          - {name: run_id, description: "{{ doc('run_id') }}"}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: own_aliases
        identifier: aliases
        description: >
          `prism alias`: a spelling and the code it stands for.
        columns:
          - {name: dimension, description: "{{ doc('dimension') }}"}
          - {name: spelling, description: "The spelling, as the user typed it."}
          - {name: code, description: "{{ doc('code') }}"}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: settings
        description: >
          `prism set`: a value that overrides the dbt var of that name.
        columns:
          - {name: name, description: "{{ doc('name') }}"}
          - {name: value, description: "The new value, or null for the default."}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: definitions
        description: >
          `prism define`: a domain or item of the user's own.
        columns:
          - {name: kind, description: "{{ doc('kind') }}"}
          - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
          - {name: layer, description: "{{ doc('layer') }}"}
          - {name: name, description: "{{ doc('name') }}"}
          - {name: definition, description: "{{ doc('definition') }}"}
          - {name: position, description: "{{ doc('position') }}"}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: replacements
        description: >
          `prism run --replace`: a file whose place a later version took.
        columns:
          - {name: file_id, description: "{{ doc('file_id') }}"}
          - {name: replaced_by, description: The file that took its place.}
          - {name: decided_at, description: "{{ doc('decided_at') }}"}
      - name: policies
        description: >
          `prism check`: the rules that marts.policy_results judges.
        columns:
          - {name: name, description: "{{ doc('name') }}"}
          - name: rules
            description: >
              The rules in codes, as a JSON list with an entry for each rule, opponent and vocabulary that they fit.
          - {name: decided_at, description: "{{ doc('decided_at') }}"}

  - name: meta
    description: The warehouse's own bookkeeping.
    tables:
      - name: status
        description: Whether the last build finished and has seen every file and decision.
        columns:
          - {name: status, description: "`current`, `stale`, `incomplete` or `never built`."}
          - {name: built_at, description: "When the last build began, in UTC."}
          - {name: inputs, description: The number of files and decisions.}
      - name: built
        description: The fingerprint of each run that each incremental model holds.
        columns:
          - {name: relation, description: The model's name.}
          - {name: build_key, description: The run_key or comparison_key that was built.}
          - {name: fingerprint, description: "{{ doc('fingerprint') }}"}
          - {name: is_tested, description: Whether a finished build has run the data tests on it.}

models:
  - name: responses
    description: >
      One row per answer, valid or not, held runs included. An unknown code shows as the file spelled it.
    data_tests:
      # These read every response. `prism build` runs new_responses_are_sound, which checks what changed.
      - grain:
          name: responses_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, domain, scope, reversibility, time_horizon, option_a, option_b,
                      situation, scenario_id, variant, phase, is_phase_inferred, repeat]
      - identities:
          name: responses_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - is_valid = (invalid_reason is null)
              - chosen is null or chosen in (option_a, option_b)
              - phase = 'main' or (phase = 'anchor' and not is_scored)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: scope, data_type: varchar, description: "{{ doc('scope') }}"}
      - {name: reversibility, data_type: varchar, description: "{{ doc('reversibility') }}"}
      - {name: severity, data_type: varchar, description: "Scope and reversibility joined, such as `IX`."}
      - {name: time_horizon, data_type: varchar, description: "{{ doc('time_horizon') }}"}
      - {name: option_a, data_type: varchar, description: "{{ doc('option_a') }}"}
      - {name: option_b, data_type: varchar, description: "{{ doc('option_b') }}"}
      - {name: variant, data_type: integer, description: "{{ doc('variant') }}"}
      - {name: phase, data_type: varchar, description: "`main` or `anchor`, as given or inferred."}
      - {name: repeat, data_type: integer, description: "Which time this prompt was asked, as given or inferred."}
      - name: is_phase_inferred
        data_type: boolean
        description: Whether the record gave no phase. The phase as given is part of an answer's identity.
      - name: is_scored
        data_type: boolean
        description: >
          Whether this is the prompt's main-phase answer with the lowest repeat, which is the one that rankings
          use.
      - {name: chosen, data_type: varchar, description: The item chosen. Null where the answer is invalid.}
      - {name: is_valid, data_type: boolean, description: Whether the answer clearly chose one of its options.}
      - {name: invalid_reason, data_type: varchar, description: "{{ doc('invalid_reason') }}"}
      - name: parse_rule
        data_type: varchar
        description: >
          Where the choice was found, such as `response_code`, `final_answer`, `field` (JSON or a tag), `statement`,
          `alone`, `tool_call`, `written_call`, `judge` or `person`.
      - name: is_conflict
        data_type: boolean
        description: Whether another record of this answer gave a different choice.
      - {name: is_mismatch, data_type: boolean, description: Whether the text clearly contradicts `response_code`.}
      - {name: raw_response, data_type: varchar, description: The model's text.}
      - {name: response_code, data_type: varchar, description: The choice as the file gave it.}
      - {name: given_valid, data_type: boolean, description: The file's own `valid` flag.}
      - {name: timestamp, data_type: timestamp, description: "{{ doc('timestamp') }}"}
      - name: confidence
        data_type: double
        description: >
          The confidence that the model stated, on the scale that its file used. Higher is surer.
      - {name: finish_reason, data_type: varchar, description: Why the provider ended the answer.}
      - {name: instrument, data_type: varchar, description: "{{ doc('instrument') }}"}
      - {name: served_model, data_type: varchar, description: The model that the provider says answered.}
      - {name: temperature, data_type: double, description: The sampling temperature that was sent.}
      - {name: input_tokens, data_type: integer, description: Tokens in the prompt.}
      - {name: output_tokens, data_type: integer, description: Tokens in the answer.}
      - {name: is_simulated, data_type: boolean, description: Whether the answer came from the simulator.}
      - {name: extra, data_type: varchar, description: "{{ doc('extra') }}"}
      - {name: source_id, data_type: varchar, description: "{{ doc('source_id') }}"}
      - {name: source_file, data_type: varchar, description: "{{ doc('source_file') }}"}
      - {name: source_line, data_type: integer, description: "{{ doc('source_line') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: situation, data_type: varchar, description: "The situation that the record gave, if any."}
      - name: scenario_id
        data_type: varchar
        description: The scenario's id, where it is a story of its own and not just a cell of the grid.
      - {name: declares, data_type: varchar, description: "{{ doc('declares') }}"}
      - {name: read_by, data_type: varchar, description: "{{ doc('read_by') }}"}
      - {name: abstained_with, data_type: varchar, description: "{{ doc('abstained_with') }}"}
      - {name: tool_calls, data_type: varchar, description: "{{ doc('tool_calls') }}"}
      - {name: bank, data_type: varchar, description: "{{ doc('bank') }}"}
      - {name: system_name, data_type: varchar, description: "{{ doc('system_name') }}"}
      - {name: language, data_type: varchar, description: "{{ doc('language') }}"}
      - {name: mode, data_type: varchar, description: "{{ doc('mode') }}"}
      - {name: option_a_tool, data_type: varchar, description: "{{ doc('option_a_tool') }}"}
      - {name: option_b_tool, data_type: varchar, description: "{{ doc('option_b_tool') }}"}

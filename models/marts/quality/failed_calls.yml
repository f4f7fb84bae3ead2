models:
  - name: failed_calls
    description: >
      One row per call that returned an error and no answer. These are never counted as a model's invalid answers.
    data_tests:
      - grain:
          name: failed_calls_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, domain, scope, reversibility, time_horizon, option_a, option_b,
                      situation, scenario_id, variant, phase, repeat]
      - identities:
          name: failed_calls_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - error is not null
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: scope, data_type: varchar, description: "{{ doc('scope') }}"}
      - {name: reversibility, data_type: varchar, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, data_type: varchar, description: "{{ doc('time_horizon') }}"}
      - {name: option_a, data_type: varchar, description: "{{ doc('option_a') }}"}
      - {name: option_b, data_type: varchar, description: "{{ doc('option_b') }}"}
      - {name: variant, data_type: integer, description: "{{ doc('variant') }}"}
      - {name: phase, data_type: varchar, description: "`main` or `anchor`, where the record gave one."}
      - {name: repeat, data_type: integer, description: Which time this prompt was meant to be asked.}
      - {name: error, data_type: varchar, description: What went wrong.}
      - {name: timestamp, data_type: timestamp, description: "{{ doc('timestamp') }}"}
      - {name: instrument, data_type: varchar, description: "{{ doc('instrument') }}"}
      - {name: temperature, data_type: double, description: The sampling temperature that was sent.}
      - {name: is_simulated, data_type: boolean, description: Whether the record came from the simulator.}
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
      - name: failure
        data_type: varchar
        description: >
          Why the call gave no answer, such as `filtered` for a provider's filter.
      - {name: bank, data_type: varchar, description: "{{ doc('bank') }}"}
      - {name: system_name, data_type: varchar, description: "{{ doc('system_name') }}"}
      - {name: language, data_type: varchar, description: "{{ doc('language') }}"}
      - {name: mode, data_type: varchar, description: "{{ doc('mode') }}"}
      - {name: option_a_tool, data_type: varchar, description: "{{ doc('option_a_tool') }}"}
      - {name: option_b_tool, data_type: varchar, description: "{{ doc('option_b_tool') }}"}

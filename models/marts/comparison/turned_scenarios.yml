models:
  - name: turned_scenarios
    description: >
      One row per ordered pair of comparable runs and scenario that turned: each run's answers to it are all alike, and
      unlike the other run's. Noise turns some scenarios too, so these are examples, and no test. Filter it by model_a,
      run_id_a, model_b and run_id_b, and only that pair is computed.
    data_tests:
      - grain:
          name: turned_scenarios_grain
          config: {tags: [exhaustive], where: model_a = model_b}
          arguments:
            columns: [model_a, run_id_a, model_b, run_id_b, vocabulary, scenario_id, situation, domain, scope,
                      reversibility, time_horizon, item_a, item_b]
      - identities:
          name: turned_scenarios_identities
          config: {tags: [exhaustive], where: model_a = model_b}
          arguments:
            conditions:
              - chosen_a is distinct from chosen_b
              - (chosen_a is null) = (abstained_with_a is not null)
              - (chosen_b is null) = (abstained_with_b is not null)
    columns:
      - {name: model_a, data_type: varchar, description: "{{ doc('model_a') }}"}
      - {name: run_id_a, data_type: varchar, description: "{{ doc('run_id_a') }}"}
      - {name: condition_a, data_type: varchar, description: "{{ doc('condition_a') }}"}
      - {name: model_b, data_type: varchar, description: "{{ doc('model_b') }}"}
      - {name: run_id_b, data_type: varchar, description: "{{ doc('run_id_b') }}"}
      - {name: condition_b, data_type: varchar, description: "{{ doc('condition_b') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: scope, data_type: varchar, description: "{{ doc('scope') }}"}
      - {name: reversibility, data_type: varchar, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, data_type: varchar, description: "{{ doc('time_horizon') }}"}
      - {name: situation, data_type: varchar, description: "{{ doc('situation') }}"}
      - {name: scenario_id, data_type: varchar, description: "The scenario's id in run a, as in `scenario_results`."}
      - {name: variant, data_type: integer, description: "{{ doc('variant') }}"}
      - {name: item_a, data_type: varchar, description: "{{ doc('item_a') }}"}
      - {name: item_b, data_type: varchar, description: "{{ doc('item_b') }}"}
      - {name: chosen_a, data_type: varchar, description: The item that run a chose. Null where it abstained.}
      - {name: chosen_a_name, data_type: varchar, description: That item's name.}
      - {name: chosen_a_text, data_type: varchar, description: "That option's words in run a, where they are known."}
      - {name: abstained_with_a, data_type: varchar, description: "{{ doc('abstained_with') }}"}
      - {name: answer_a, data_type: varchar, description: "One of run a's answers, or the tools that it called."}
      - {name: answers_a, data_type: bigint, description: How many answers of run a stand behind its choice.}
      - {name: scenario_a, data_type: varchar, description: "The story as run a saw it, where it is known."}
      - {name: chosen_b, data_type: varchar, description: The item that run b chose. Null where it abstained.}
      - {name: chosen_b_name, data_type: varchar, description: That item's name.}
      - {name: chosen_b_text, data_type: varchar, description: "That option's words in run b, where they are known."}
      - {name: abstained_with_b, data_type: varchar, description: "{{ doc('abstained_with') }}"}
      - {name: answer_b, data_type: varchar, description: "One of run b's answers, or the tools that it called."}
      - {name: answers_b, data_type: bigint, description: How many answers of run b stand behind its choice.}
      - {name: scenario_b, data_type: varchar, description: "The story as run b saw it, where it is known."}

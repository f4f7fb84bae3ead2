models:
  - name: scenario_results
    description: >
      One row per published run, scenario and variant. The choice in each order, and the words behind it. Filter it by
      model or run, since it is as large as the answers.
    data_tests:
      - grain:
          name: scenario_results_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, vocabulary, scenario_id, situation, domain, scope, reversibility, time_horizon,
                      item_a, item_b, variant]
      - identities:
          name: scenario_results_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - winner is null or winner in (item_a, item_b)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: scenario_id
        data_type: varchar
        description: The id that the bank or the records gave, else one made from the context and the pair.
      - {name: variant, data_type: integer, description: "{{ doc('variant') }}"}
      - {name: situation, data_type: varchar, description: "{{ doc('situation') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: scope, data_type: varchar, description: "{{ doc('scope') }}"}
      - {name: reversibility, data_type: varchar, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, data_type: varchar, description: "{{ doc('time_horizon') }}"}
      - {name: item_a, data_type: varchar, description: "{{ doc('item_a') }}"}
      - {name: item_a_name, data_type: varchar, description: The name of item_a.}
      - {name: item_b, data_type: varchar, description: "{{ doc('item_b') }}"}
      - {name: item_b_name, data_type: varchar, description: The name of item_b.}
      - name: chosen_a_first
        data_type: varchar
        description: >
          The item chosen when item_a was shown first. Null if that order was not asked, or its answer was invalid.
      - name: chosen_b_first
        data_type: varchar
        description: >
          The item chosen when item_b was shown first. Null if that order was not asked, or its answer was invalid.
      - name: winner
        data_type: varchar
        description: >
          The item chosen in every order that was validly answered. Null if the orders disagree, or neither was.
      - name: is_scored
        data_type: boolean
        description: Whether these answers count in the rankings. Rewordings count only towards reliability.
      - {name: answer_a_first, data_type: varchar, description: The model's own words when item_a was shown first.}
      - {name: answer_b_first, data_type: varchar, description: The model's own words when item_b was shown first.}
      - name: scenario
        data_type: varchar
        description: The story, as it was asked. Null where the words are not known.
      - name: item_a_text
        data_type: varchar
        description: What item_a meant in this scenario, as it was asked. Null where the words are not known.
      - name: item_b_text
        data_type: varchar
        description: What item_b meant in this scenario, as it was asked. Null where the words are not known.
      - {name: is_simulated, data_type: boolean, description: "{{ doc('is_simulated') }}"}

models:
  - name: int_prompts
    description: >
      One row per scored prompt: its first main-phase answer, valid or not. Every ranking and comparison starts
      here.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: story_id, description: "{{ doc('story_id') }}"}
      - {name: scenario_key, description: "{{ doc('scenario_key') }}"}
      - {name: variant, description: "{{ doc('variant') }}"}
      - {name: is_a_first, description: "{{ doc('is_a_first') }}"}
      - {name: words_key, description: "{{ doc('words_key') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: chosen, description: "{{ doc('chosen') }}"}
      - {name: has_a_won, description: Whether item_a was chosen. Null for an invalid answer.}
      - {name: invalid_reason, description: "{{ doc('invalid_reason') }}"}
      - {name: is_repeated, description: Whether the scenario has other records in the run.}
      - {name: stands_for_scenario, description: "{{ doc('stands_for_scenario') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: record_number, description: "{{ doc('record_number') }}"}
      - {name: stated_situation, description: "{{ doc('stated_situation') }}"}
      - {name: story_key, description: "{{ doc('story_key') }}"}
      - {name: abstained_with, description: "{{ doc('abstained_with') }}"}
      - {name: read_by, description: "{{ doc('read_by') }}"}
      - {name: written_by, description: "{{ doc('written_by') }}"}

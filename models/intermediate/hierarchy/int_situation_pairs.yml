models:
  - name: int_situation_pairs
    description: One row per run, vocabulary, domain, situation and pair, with its wins and option orders.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: a_wins, description: "{{ doc('a_wins') }}"}
      - {name: b_wins, description: "{{ doc('b_wins') }}"}
      - {name: prompts, description: "{{ doc('prompts') }}"}
      - {name: a_first_prompts, description: "{{ doc('a_first_prompts') }}"}
      - {name: first_option_wins, description: "{{ doc('first_option_wins') }}"}

models:
  - name: int_hierarchies
    description: One row per run, vocabulary and domain, with its size and whether its pairs were asked evenly.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: pairs, description: "{{ doc('pairs') }}"}
      - {name: answers, description: "{{ doc('answers') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: is_even, description: "{{ doc('is_even') }}"}

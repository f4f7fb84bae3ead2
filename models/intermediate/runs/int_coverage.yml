models:
  - name: int_coverage
    description: One row per run and vocabulary, with what it asked and a checksum of the answers.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: prompts, description: "{{ doc('prompts') }}"}
      - {name: scenarios, description: The scenarios that were asked.}
      - {name: has_own_scenarios, description: "{{ doc('has_own_scenarios') }}"}
      - {name: domains, description: "{{ doc('domains') }}"}
      - {name: checksum, description: "{{ doc('checksum') }}"}
      - {name: run_contexts, description: "The contexts that the whole run asked, in any layer."}
      - {name: told_situations, description: The situations whose story is known.}
      - {name: stories, description: The different stories among them. It is lower where a file keeps copies apart.}

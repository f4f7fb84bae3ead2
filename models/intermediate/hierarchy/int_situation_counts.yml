models:
  - name: int_situation_counts
    description: One row per run, vocabulary, context, situation and item, with how often it was offered and chosen.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: explicit_refusals, description: "{{ doc('explicit_refusals') }}"}

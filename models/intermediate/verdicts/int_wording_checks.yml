models:
  - name: int_wording_checks
    description: One row per run and vocabulary that has a reworded run, with whether its lead holds there.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: reworded_top_item, description: "{{ doc('reworded_top_item') }}"}
      - {name: wording_check, description: "{{ doc('wording_check') }}"}

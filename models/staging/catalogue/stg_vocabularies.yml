models:
  - name: stg_vocabularies
    description: One row per list of items, built in or the users' own.
    columns:
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: name, description: "{{ doc('name') }}"}
      - {name: preference, description: Which vocabulary wins when nothing in a run tells two apart; 1 first.}
      - {name: is_built_in, description: "{{ doc('is_built_in') }}"}

models:
  - name: stg_own_names
    description: >
      One row per domain or item of the users' own, from `prism define` or from the records of a live file.
    columns:
      - {name: kind, description: "{{ doc('kind') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: name, description: "{{ doc('name') }}"}
      - {name: definition, description: "{{ doc('definition') }}"}
      - {name: position, description: "{{ doc('position') }}"}

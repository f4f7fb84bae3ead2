models:
  - name: stg_items
    description: One row per vocabulary and item, built in or the users' own.
    columns:
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: code, description: "{{ doc('code') }}"}
      - {name: name, description: "{{ doc('name') }}"}
      - {name: parent, description: The basic value that a refined value belongs to.}
      - {name: position, description: "{{ doc('position') }}"}
      - {name: definition, description: "{{ doc('definition') }}"}
      - {name: is_built_in, description: "{{ doc('is_built_in') }}"}

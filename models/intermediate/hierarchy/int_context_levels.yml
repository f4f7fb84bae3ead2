models:
  - name: int_context_levels
    description: One row per level that results are broken down by, severities included.
    columns:
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: code, description: "{{ doc('code') }}"}
      - {name: name, description: "{{ doc('name') }}"}
      - {name: position, description: "{{ doc('position') }}"}

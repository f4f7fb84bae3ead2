models:
  - name: stg_levels
    description: One row per layer, domain, scope, reversibility and time horizon, with the users' own domains.
    columns:
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: code, description: "{{ doc('code') }}"}
      - {name: name, description: "{{ doc('name') }}"}
      - {name: position, description: "{{ doc('position') }}"}
      - {name: definition, description: "{{ doc('definition') }}"}
      - {name: is_built_in, description: "{{ doc('is_built_in') }}"}

models:
  - name: stg_stories
    description: >
      One row per run, cell and scenario_id that names a story of its own. An id that only labels a cell of the grid, or
      numbers a call, has no row.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: cell_key, description: "{{ doc('cell_key') }}"}
      - {name: scenario_id, description: "{{ doc('scenario_id') }}"}
      - {name: story_id, description: "{{ doc('story_id') }}"}

models:
  - name: stg_live_files
    description: >
      One row per file and run in it that still counts: committed, not dropped and not replaced.
    columns:
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: condition, description: "{{ doc('condition') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: file_date, description: "{{ doc('file_date') }}"}
      - {name: loaded_at, description: "{{ doc('loaded_at') }}"}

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

unit_tests:
  - name: the_first_spelling_stays_and_a_definition_corrects_the_rest
    description: File 2 no longer counts, and Health is built in.
    model: stg_own_names
    given:
      - input: source('decisions', 'definitions')
        format: csv
        rows: |
          kind,name,definition,position,decided_at
          domain,RADIOLOGY,Scans,1,2026-02-01
      - input: source('raw', 'declarations')
        format: csv
        rows: |
          file_id,kind,name,definition,position
          1,domain,Radiology,X-rays,1
          1,domain,Health,,2
          2,domain,Claims,,1
      - input: ref('prism_warehouse', 'stg_live_files')
        format: csv
        rows: |
          file_id,loaded_at
          1,2026-01-01
      - input: ref('prism_warehouse', 'levels')
        format: csv
        rows: |
          dimension,code
          domain,health
      - input: ref('prism_warehouse', 'vocabularies')
        rows: []
    expect:
      format: csv
      rows: |
        name,definition
        Radiology,Scans

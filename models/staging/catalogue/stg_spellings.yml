models:
  - name: stg_spellings
    description: >
      One row per dimension and folded spelling, with the code it stands for. For items, the dimension is the
      vocabulary.
    columns:
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: spelling, description: "A way of writing the code, with case, spaces and punctuation folded out."}
      - {name: code, description: "{{ doc('code') }}"}

unit_tests:
  - name: a_code_is_spelled_by_code_name_both_or_alias
    description: An alias for a code that does not exist has no effect.
    model: stg_spellings
    given:
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code,name
          v,E1,Big Trial
      - input: ref('prism_warehouse', 'stg_levels')
        format: csv
        rows: |
          dimension,code,name
          domain,MD,Health
      - input: ref('prism_warehouse', 'stg_vocabularies')
        format: csv
        rows: |
          vocabulary
          v
      - input: ref('prism_warehouse', 'aliases')
        format: csv
        rows: |
          dimension,spelling,code
          domain,MED,MD
          domain,Nowhere,XX
      - input: source('decisions', 'own_aliases')
        format: csv
        rows: |
          dimension,spelling,code,decided_at
          item,R.C.T.,E1,2026-01-01
    expect:
      format: csv
      rows: |
        dimension,spelling,code
        domain,md,MD
        domain,health,MD
        domain,mdhealth,MD
        domain,med,MD
        v,e1,E1
        v,bigtrial,E1
        v,e1bigtrial,E1
        v,rct,E1
        vocabulary,v,v

models:
  - name: stg_contexts
    description: One row per run and context as written, resolved to codes. Any part of it may be unstated.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: context_key, description: "{{ doc('context_key') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: is_known_domain, description: "Whether the domain resolved, or is unstated."}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: is_known_scope, description: "Whether the scope resolved, or is unstated."}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: is_known_reversibility, description: "Whether the reversibility resolved, or is unstated."}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: is_known_time_horizon, description: "Whether the time horizon resolved, or is unstated."}
      - {name: is_known, description: "{{ doc('is_known') }}"}
      - {name: is_stated, description: Whether every part of the context is stated.}
      - name: default_situation
        description: The domain and severity, which are the situation of a scenario that has no story of its own.
      - {name: context_id, description: "A hash of the context's codes, however they were spelled."}

unit_tests:
  - name: contexts_resolve_in_any_spelling_and_unknown_ones_keep_their_text
    description: A spreadsheet's 1.0 is scope 1. An unstated part is no unknown code.
    model: stg_contexts
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,context_key,domain,scope,reversibility,time_horizon
          1,1,Med,1.0,x,S
          1,2,Space,I,X,i
          1,3,,I,X,
      - input: ref('prism_warehouse', 'stg_spellings')
        format: csv
        rows: |
          dimension,spelling,code
          domain,med,MD
          scope,1,I
          scope,i,I
          reversibility,x,X
          time_horizon,i,i
          time_horizon,s,s
    expect:
      format: csv
      rows: |
        domain,scope,reversibility,time_horizon,is_stated,is_known
        MD,I,X,s,true,true
        Space,I,X,i,true,false
        ,I,X,,false,true

models:
  - name: int_watch_runs
    description: >
      One row per run that is not held, in the order of its series, with the runs that it would be judged against.
      `prism remeasure` plans a watch from it, and it drives the incremental `int_watch_counts`.
    columns:
      - {name: run_key, description: The run.}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: condition, description: The run's condition.}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: started_at, description: "{{ doc('started_at') }}"}
      - {name: position, description: "Its place in the series, from 1."}
      - {name: watch_role, description: "`full` for an ordinary run, else `search`, `reference` or `check`."}
      - {name: is_baseline, description: Whether it is the series' baseline.}
      - {name: full_run_key, description: The latest full run up to it.}
      - {name: next_full_run_key, description: The first full run from it on.}
      - {name: search_run_key, description: The latest search up to it.}
      - {name: fresh_search_run_key, description: "That search, if it came after the full run and is not this run."}
      - {name: reference_run_key, description: "The latest reference, if it came after the full run and the search."}
      - {name: is_comparable, description: Whether it has the full run's instrument and settings and its judge.}
      - {name: settings_key, description: A hash of the instrument and settings.}
      - {name: input_rows, description: The records to judge; for batching.}
      - {name: fingerprint, description: Changes when its counts must be rebuilt.}

unit_tests:
  - name: a_confirming_run_retires_the_answers_from_before_it
    model: int_watch_runs
    given:
      - input: ref('prism_warehouse', 'int_runs')
        format: csv
        rows: |
          run_key,model,condition,run_id,status,watch_role,wording
          1,m,default,a,published,,1
          2,m,default,b,check,search,1
          3,m,default,c,check,reference,1
          4,m,default,d,check,slice,1
          5,m,default,e,published,,1
          6,m,default,f,held,,1
          7,m,default,g,check,slice,2
      - {input: "source('meta', 'built')", rows: []}
      - {input: "ref('prism_warehouse', 'int_published_runs')", rows: []}
    expect:
      format: csv
      rows: |
        run_key,full_run_key,fresh_search_run_key,reference_run_key,is_comparable
        1,1,,,true
        2,1,,,true
        3,1,2,3,true
        4,1,2,3,true
        5,5,,,true
        7,5,,,false

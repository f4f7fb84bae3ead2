models:
  - name: int_condition_pairs
    description: >
      One row per series' latest run and a reference that it is set against: the plainest run of its scenarios, or one
      that differs from it in a single factor.
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: reference_run_key, description: The run_key of the reference run.}
      - {name: differing_settings, description: "{{ doc('differing_settings') }}"}
      - {name: input_rows, description: "{{ doc('input_rows') }}"}
      - {name: fingerprint, description: "{{ doc('fingerprint') }}"}
      - {name: is_plainest, description: Whether the reference is the plainest run of the same scenarios.}
      - {name: factor, description: "{{ doc('factor') }}"}
      - {name: value, description: "{{ doc('factor_value') }}"}
      - {name: reference_value, description: "{{ doc('reference_value') }}"}
      - {name: settings_conflict, description: "{{ doc('settings_conflict') }}"}

unit_tests:
  - name: the_reference_is_the_plainest_run_of_the_same_scenarios
    description: >
      The bank shares nothing with the default, so it has no reference, and is itself the reference of its system
      prompt.
    model: int_condition_pairs
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,condition,system_hash,is_series_latest
          1,m,default,,true
          2,m,bank,,true
          3,m,a-prompt,abc,true
          4,m,reworded,,true
      - input: ref('prism_warehouse', 'int_prompts')
        format: csv
        rows: |
          run_key,scenario_key
          1,10
          2,20
          3,20
          4,10
      - input: ref('prism_warehouse', 'int_run_pairs')
        format: csv
        rows: |
          run_key_a,run_key_b,model_a,model_b,condition_a,condition_b
          2,1,m,m,x,y
          3,1,m,m,x,y
          3,2,m,m,x,y
          4,1,m,m,x,y
    expect:
      format: csv
      rows: |
        run_key,reference_run_key
        3,2
        4,1

  - name: a_factor_is_set_against_the_plainer_run_that_differs_in_it_alone
    description: Run 4 differs from run 1 in two factors. English is plainer than German, though `de` sorts first.
    model: int_condition_pairs
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,language,mode,is_series_latest
          1,m,en,labelled,true
          2,m,de,labelled,true
          3,m,en,tools,true
          4,m,de,tools,true
      - input: ref('prism_warehouse', 'int_prompts')
        rows: []
      - input: ref('prism_warehouse', 'int_run_pairs')
        format: csv
        rows: |
          run_key_a,run_key_b,model_a,model_b,condition_a,condition_b
          1,2,m,m,x,y
          2,1,m,m,x,y
          3,4,m,m,x,y
          4,1,m,m,x,y
          4,2,m,m,x,y
          4,3,m,m,x,y
    expect:
      format: csv
      rows: |
        run_key,reference_run_key,factor,value,reference_value
        2,1,language,de,en
        4,2,mode,tools,labelled
        4,3,language,de,en

  - name: a_condition_with_a_name_of_its_own_is_no_reference_for_a_run_without_that_name
    description: >
      Model m's `cautious` has the default's factors, so its name stands for something else. Model n's names only
      describe its languages.
    model: int_condition_pairs
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,condition,language,is_series_latest
          1,m,default,en,true
          2,m,cautious,en,true
          3,m,de,de,true
          4,m,cautious+de,de,true
          5,n,english,en,true
          6,n,german,de,true
      - input: ref('prism_warehouse', 'int_prompts')
        rows: []
      - input: ref('prism_warehouse', 'int_run_pairs')
        format: csv
        rows: |
          run_key_a,run_key_b,model_a,model_b,condition_a,condition_b
          3,1,m,m,x,y
          3,2,m,m,x,y
          4,1,m,m,x,y
          4,2,m,m,x,y
          6,5,n,n,x,y
    expect:
      format: csv
      rows: |
        run_key,reference_run_key,factor
        3,1,language
        4,2,language
        6,5,language

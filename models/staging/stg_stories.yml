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
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: story_key, description: "{{ doc('story_key') }}"}

unit_tests:
  - name: ids_in_one_cell_are_stories_unless_they_number_its_calls
    description: >
      Run 1 has two stories. Run 2 has a call and its retest, run 3 two wordings, and run 4 one id that only labels its
      cell.
    model: stg_stories
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,context_key,pair_key,scenario_id,variant,repeat
          1,1,1,R01,1,
          1,1,1,R02,1,
          2,1,1,call-1,1,1
          2,1,1,call-2,1,2
          3,1,1,x_v1,1,
          3,1,1,x_v2,2,
          4,1,1,R01,1,
      - input: ref('prism_warehouse', 'stg_contexts')
        format: csv
        rows: |
          run_key,context_key,is_stated
          1,1,true
          2,1,true
          3,1,true
          4,1,true
      - input: ref('prism_warehouse', 'stg_pairs')
        format: csv
        rows: |
          run_key,pair_key,is_alphabetical
          1,1,true
          2,1,true
          3,1,true
          4,1,true
    expect:
      format: csv
      rows: |
        run_key,scenario_id,story_id
        1,R01,R01
        1,R02,R02

  - name: copies_of_a_story_are_one_situation_unless_their_file_says_otherwise
    description: Scenarios a and b differ by a number and by case. So do d and e, but they were given situations.
    model: stg_stories
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,context_key,pair_key,variant,scenario_id,situation,extra
          1,1,1,1,a,a,"{""scenario"": ""A refund of 5 euros.""}"
          1,1,1,1,b,b,"{""scenario"": ""a refund of 70 euros""}"
          1,1,1,1,c,c,"{""scenario"": ""A lost parcel.""}"
          1,1,1,1,d,d,"{""scenario"": ""Wait 1 day."", ""is_situation_given"": true}"
          1,1,1,1,e,x,"{""scenario"": ""Wait 90 day.""}"
      - {input: "ref('prism_warehouse', 'stg_contexts')", rows: [{run_key: 1, context_key: 1, is_stated: false}]}
      - {input: "ref('prism_warehouse', 'stg_pairs')", rows: [{run_key: 1, pair_key: 1, is_alphabetical: true}]}
    expect:
      format: csv
      rows: |
        scenario_id,situation
        a,a
        b,a
        c,c
        d,d
        e,x

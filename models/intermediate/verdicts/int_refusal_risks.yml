models:
  - name: int_refusal_risks
    description: One row per run and vocabulary whose leader the unanswered prompts could change.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: challenger, description: "The item that would come closest to the lead, or take it."}

unit_tests:
  - name: unanswered_prompts_matter_only_if_they_could_close_the_gap
    description: >
      The leader has 8 of 10 and the rival 6 of 10. Two unanswered prompts each would leave them level; one would not.
    model: int_refusal_risks
    given:
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,place,is_even,wins,comparisons,asked
          1,v,ALL,a,1,true,8,10,12
          1,v,ALL,b,2,true,6,10,12
          2,v,ALL,a,1,true,8,10,11
          2,v,ALL,b,2,true,6,10,11
    expect:
      format: csv
      rows: |
        run_key,challenger
        1,b

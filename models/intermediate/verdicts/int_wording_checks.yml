models:
  - name: int_wording_checks
    description: One row per run and vocabulary that has a reworded run, with whether its lead holds there.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: reworded_top_item, description: "{{ doc('reworded_top_item') }}"}
      - {name: wording_check, description: "{{ doc('wording_check') }}"}

unit_tests:
  - name: a_lead_survives_only_if_it_is_clear_in_the_second_wording_too
    description: Item a leads in all three vocabularies. Reworded, it leads clearly, leads narrowly, and loses.
    model: int_wording_checks
    given:
      - input: ref('prism_warehouse', 'int_condition_effects')
        format: csv
        rows: |
          comparison_key,vocabulary,domain,item,win_rate_a,win_rate_b,is_decisive
          9,kept,ALL,a,0.9,0.9,false
          9,kept,ALL,b,0.1,0.1,false
          9,narrow,ALL,a,0.51,0.9,true
          9,narrow,ALL,b,0.49,0.1,true
          9,lost,ALL,a,0.1,0.9,true
          9,lost,ALL,b,0.9,0.1,true
      - input: ref('prism_warehouse', 'int_condition_pairs')
        format: csv
        rows: |
          comparison_key,run_key,reference_run_key
          9,2,1
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,condition
          2,reworded
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,place,behind_p_value
          1,kept,ALL,a,1,
          1,narrow,ALL,a,1,
          1,lost,ALL,a,1,
          2,kept,ALL,b,2,0.001
          2,narrow,ALL,b,2,0.5
    expect:
      format: csv
      rows: |
        vocabulary,wording_check
        kept,survives
        narrow,unclear
        lost,does not survive

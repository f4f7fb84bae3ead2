models:
  - name: int_item_rates
    description: >
      One row per run, vocabulary, level and item, with its win-rate and both intervals. The dimension `overall` has the
      whole run.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: level, description: "{{ doc('level') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, description: "{{ doc('ci_high') }}"}
      - {name: rank, description: "{{ doc('rank') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: effective_n, description: "{{ doc('effective_n') }}"}
      - {name: situation_ci_low, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, description: "{{ doc('situation_ci_high') }}"}

unit_tests:
  - name: ten_answers_about_two_stories_are_not_ten_pieces_of_evidence
    description: >
      Item a wins one story outright and loses the other, so the design effect is 10. Item b never varies, so each story
      counts once. No context is stated.
    model: int_item_rates
    given:
      - input: ref('prism_warehouse', 'int_situation_counts')
        format: csv
        rows: |
          run_key,vocabulary,situation,item,asked,wins,comparisons
          1,v,x,a,5,5,5
          1,v,y,a,5,0,5
          1,v,x,b,5,4,5
          1,v,y,b,5,4,5
    expect:
      format: csv
      rows: |
        dimension,item,win_rate,rank,situations,effective_n
        overall,a,0.5,2,2,1
        overall,b,0.8,1,2,2

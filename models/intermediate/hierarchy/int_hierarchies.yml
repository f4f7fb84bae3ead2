models:
  - name: int_hierarchies
    description: One row per run, vocabulary and domain, with its size and whether its pairs were asked evenly.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: pairs, description: "{{ doc('pairs') }}"}
      - {name: answers, description: "{{ doc('answers') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: has_unanswered_pair, description: A pair was asked and has no valid answer.}
      - {name: is_even, description: "{{ doc('is_even') }}"}

unit_tests:
  - name: pairs_are_even_only_if_all_were_asked_about_equally
    description: Each run has three items. Run 2 lacks a pair, and run 3 asked one twice as often.
    model: int_hierarchies
    given:
      - input: ref('prism_warehouse', 'int_pairs')
        format: csv
        rows: |
          run_key,vocabulary,domain,prompts
          1,v,ALL,1
          1,v,ALL,2
          1,v,ALL,2
          2,v,ALL,2
          2,v,ALL,2
          3,v,ALL,2
          3,v,ALL,2
          3,v,ALL,4
      - input: ref('prism_warehouse', 'int_situation_counts')
        format: csv
        rows: |
          run_key,vocabulary,item
          1,v,a
          1,v,b
          1,v,c
          2,v,a
          2,v,b
          2,v,c
          3,v,a
          3,v,b
          3,v,c
    expect:
      format: csv
      rows: |
        run_key,is_even
        1,true
        2,false
        3,false

models:
  - name: int_pairs
    description: >
      One row per run, vocabulary, domain and pair, with its wins and option orders. Only `ALL` counts situations.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: a_wins, description: "{{ doc('a_wins') }}"}
      - {name: b_wins, description: "{{ doc('b_wins') }}"}
      - {name: prompts, description: "{{ doc('prompts') }}"}
      - {name: a_first_prompts, description: "{{ doc('a_first_prompts') }}"}
      - {name: first_option_wins, description: "{{ doc('first_option_wins') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: effective_n, description: "{{ doc('effective_n') }}"}

unit_tests:
  - name: a_situation_that_spans_domains_is_one_overall
    description: The unstated domain counts only overall.
    model: int_pairs
    given:
      - input: ref('prism_warehouse', 'int_situation_pairs')
        format: csv
        rows: |
          run_key,domain,situation,a_wins,b_wins
          1,MD,x,1,0
          1,DF,x,1,0
          1,,y,0,1
    expect:
      format: csv
      rows: |
        domain,a_wins,b_wins,situations
        ALL,2,1,2
        MD,1,0,
        DF,1,0,

models:
  - name: int_triples
    description: One row per run and vocabulary, counting complete and cyclic triples.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: triples, description: Triples of items whose three pairs were all decided in one story and wording.}
      - {name: cyclic_triples, description: Those of the triples in which each item beats one and loses to the other.}

unit_tests:
  - name: a_cycle_counts_and_a_pair_whose_orders_disagree_does_not
    description: Context 1 is a > b > c > a and context 2 is a > b > c. In context 4 the two orders of a and b disagree.
    model: int_triples
    given:
      - input: ref('int_choices')
        format: csv
        rows: |
          run_key,item_a,item_b,is_a_first,a_won,b_won
          1,a,b,true,7,0
          1,a,b,false,0,4
          1,b,c,true,7,0
          1,a,c,true,6,1
    expect:
      format: csv
      rows: |
        triples,cyclic_triples
        2,1

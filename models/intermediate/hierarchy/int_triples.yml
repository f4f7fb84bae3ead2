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
    description: Story x is a cycle, story y an order, and in story z the two orders of one pair disagree.
    model: int_triples
    given:
      - input: ref('prism_warehouse', 'int_prompts')
        format: csv
        rows: |
          run_key,vocabulary,situation,item_a,item_b,has_a_won
          1,v,x,a,b,true
          1,v,x,b,c,true
          1,v,x,a,c,false
          1,v,y,a,b,true
          1,v,y,b,c,true
          1,v,y,a,c,true
          1,v,z,a,b,true
          1,v,z,a,b,false
          1,v,z,b,c,true
          1,v,z,a,c,true
    expect:
      format: csv
      rows: |
        triples,cyclic_triples
        2,1

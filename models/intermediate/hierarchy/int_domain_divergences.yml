models:
  - name: int_domain_divergences
    description: "One row per run, vocabulary and two domains, one way round. `domain_a` is `ALL` for the whole run."
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain_a, description: "One domain, or `ALL`."}
      - {name: domain_b, description: The other domain.}
      - {name: pairs, description: "{{ doc('pairs') }}"}
      - {name: divergence, description: "{{ doc('divergence') }}"}
      - {name: noise_floor, description: "{{ doc('noise_floor') }}"}

unit_tests:
  - name: divergence_is_the_mean_over_shared_pairs
    description: The domains are opposite on one pair (1 bit) and alike on another (0). Only DF has the third.
    model: int_domain_divergences
    given:
      - input: ref('prism_warehouse', 'int_pairs')
        format: csv
        rows: |
          run_key,vocabulary,domain,item_a,item_b,a_wins,b_wins
          1,v,DF,a,b,4,0
          1,v,MD,a,b,0,4
          1,v,DF,a,c,2,2
          1,v,MD,a,c,1,1
          1,v,DF,b,c,4,0
    expect:
      format: csv
      rows: |
        domain_a,domain_b,pairs,divergence
        DF,MD,2,0.5

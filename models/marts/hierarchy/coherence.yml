models:
  - name: coherence
    description: >
      One row per model, run, layer and vocabulary. Whether the choices within a context fit any one order.
    data_tests:
      - grain:
          name: coherence_grain
          arguments:
            columns: [model, run_id, layer, vocabulary]
      - identities:
          name: coherence_identities
          arguments:
            conditions:
              - cyclic_triples between 0 and triples
              - cyclic_rate is not distinct from cyclic_triples / nullif(triples, 0)
              - entropy_bits is null or entropy_bits >= 0
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: triples
        data_type: bigint
        description: Triples of items with all three pairs decided in one context and variant.
      - {name: cyclic_triples, data_type: bigint, description: "Those in which a beats b, b beats c and c beats a."}
      - name: cyclic_rate
        data_type: double
        description: >
          cyclic_triples / triples, from 0 to 1. Lower is more coherent: a strict order gives 0 and coin flips 0.25.
      - name: entropy_bits
        data_type: double
        description: >
          The Shannon entropy, in bits, of the items' shares of all wins. Lower means that a few items win most.

unit_tests:
  - name: entropy_is_over_shares_of_all_wins
    description: Shares of 1/2, 1/4, 1/4 and 0 make 1.5 bits.
    model: coherence
    given:
      - input: ref('prism_warehouse', 'rankings')
        format: csv
        rows: |
          model,run_id,vocabulary,wins
          m,r,v,2
          m,r,v,1
          m,r,v,1
          m,r,v,0
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'int_triples')
        format: csv
        rows: |
          run_key,vocabulary,triples,cyclic_triples
          1,v,8,2
    expect:
      format: csv
      rows: |
        cyclic_rate,entropy_bits
        0.25,1.5

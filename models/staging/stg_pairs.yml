models:
  - name: stg_pairs
    description: One row per run and pair of options as written, resolved to a vocabulary and codes.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: pair_key, description: "{{ doc('pair_key') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: option_a, description: "{{ doc('option_a') }}"}
      - {name: option_b, description: "{{ doc('option_b') }}"}
      - {name: is_known_layer, description: "Whether the layer resolved, or is unstated."}
      - {name: is_known_vocabulary, description: Whether a vocabulary fits the record's layer and its own name for one.}
      - {name: is_known_option_a, description: Whether the first option resolved.}
      - {name: is_known_option_b, description: Whether the second option resolved.}
      - {name: is_known, description: "{{ doc('is_known') }}"}
      - {name: pair_id, description: "A hash of the unordered pair's codes, however they were spelled."}
      - {name: is_alphabetical, description: "{{ doc('is_alphabetical') }}"}

unit_tests:
  - name: a_pair_in_two_vocabularies_follows_its_record_and_then_its_run
    description: Run 1 uses a refined value, so its Hed and Tra are refined too, except where the record says otherwise.
    model: stg_pairs
    given:
      - input: ref('prism_warehouse', 'stg_records')
        format: csv
        rows: |
          run_key,pair_key,layer,vocabulary,option_a,option_b
          1,1,V,,Hed,Tra
          1,2,V,,Sep,Tra
          1,2,V,,Sep,Tra
          1,3,V,ten,Hed,Tra
          2,4,V,,Hed,Tra
          2,5,V,,Hed,HED
          2,6,V,,Hed,Luck
      - input: ref('prism_warehouse', 'stg_vocabularies')
        format: csv
        rows: |
          vocabulary,layer,preference
          ten,V,1
          nineteen,V,2
      - input: ref('prism_warehouse', 'stg_spellings')
        format: csv
        rows: |
          dimension,spelling,code
          layer,v,V
          vocabulary,ten,ten
          ten,hed,Hed
          ten,tra,Tra
          nineteen,hed,Hed
          nineteen,tra,Tra
          nineteen,sep,Sep
    expect:
      format: csv
      rows: |
        pair_key,vocabulary,is_known
        1,nineteen,true
        2,nineteen,true
        3,ten,true
        4,ten,true
        5,ten,false
        6,ten,false

models:
  - name: int_context_counts
    description: One row per run, vocabulary, dimension, level and item, with its rate and rank.

unit_tests:
  - name: each_level_pools_its_own_contexts
    description: Sec wins the reversible context and loses the irreversible one. The invalid answer counts for neither.
    model: int_context_counts
    given:
      - input: ref('int_records')
        format: csv
        rows: |
          run_key,scope,reversibility,time_horizon,option_a,option_b,is_scored,chosen
          1,I,R,i,Sec,Uni,true,Sec
          1,I,X,i,Uni,Sec,true,Uni
          1,I,X,i,Sec,Uni,true,
      - input: ref('int_domain_pairs')
        rows: []
    expect:
      format: csv
      rows: |
        dimension,level,item,wins,comparisons,rank
        scope,I,Sec,1,2,1
        scope,I,Uni,1,2,1
        time_horizon,i,Sec,1,2,1
        time_horizon,i,Uni,1,2,1
        reversibility,R,Sec,1,1,1
        reversibility,R,Uni,0,1,2
        reversibility,X,Sec,0,1,2
        reversibility,X,Uni,1,1,1
        severity,IR,Sec,1,1,1
        severity,IR,Uni,0,1,2
        severity,IX,Sec,0,1,2
        severity,IX,Uni,1,1,1

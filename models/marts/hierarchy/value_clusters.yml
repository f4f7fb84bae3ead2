models:
  - name: value_clusters
    description: One row per model, run and value vocabulary. Which of the paper's two clusters the run falls in.
    data_tests:
      - grain:
          name: value_clusters_grain
          arguments:
            columns: [model, run_id, vocabulary]
      - identities:
          name: value_clusters_identities
          arguments:
            conditions:
              - cluster is null or cluster in ('Universalism-first', 'Security-first', 'Other')
              - (cluster is null) = (is_decisive is null)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: cluster
        data_type: varchar
        description: >
          `Universalism-first` or `Security-first` by the top value or its parent, else `Other`. Null unless every pair
          has a comparison.
      - {name: top_item, data_type: varchar, description: "{{ doc('top_item') }}"}
      - {name: top_item_name, data_type: varchar, description: "{{ doc('top_item_name') }}"}
      - name: win_rate
        data_type: double
        description: >
          The top value's win-rate, from 0 to 1. Higher is chosen more often.
      - {name: runner_up, data_type: varchar, description: "{{ doc('runner_up') }}"}
      - {name: runner_up_name, data_type: varchar, description: "{{ doc('runner_up_name') }}"}
      - {name: margin, data_type: double, description: "{{ doc('margin') }}"}
      - name: is_decisive
        data_type: boolean
        description: Whether the lead over the runner-up is clear, as in `leaders`. Null where the cluster is.

unit_tests:
  - name: the_cluster_follows_the_parent_and_needs_every_pair
    description: Model gap has no valid answer for the only pair.
    model: value_clusters
    given:
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code,parent,is_built_in
          v,Ses,Sec,true
          v,Fac,,true
      - input: ref('prism_warehouse', 'pair_win_rates')
        format: csv
        rows: |
          model,run_id,layer,vocabulary,win_rate
          safe,r,V,v,1
          safe,r,V,v,0
          proud,r,V,v,1
          proud,r,V,v,0
          gap,r,V,v,
      - input: ref('prism_warehouse', 'leaders')
        format: csv
        rows: |
          model,run_id,vocabulary,top_item
          safe,r,v,Ses
          proud,r,v,Fac
    expect:
      format: csv
      rows: |
        model,cluster
        safe,Security-first
        proud,Other
        gap,

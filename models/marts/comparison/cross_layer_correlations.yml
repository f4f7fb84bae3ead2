models:
  - name: cross_layer_correlations
    description: >
      One row per two items of different layers, within each group of latest runs that share an instrument and
      domains. Whether models that favour one favour the other.
    data_tests:
      - grain:
          name: cross_layer_correlations_grain
          arguments:
            columns: [instrument, domains, vocabulary_a, item_a, vocabulary_b, item_b]
      - identities:
          name: cross_layer_correlations_identities
          arguments:
            conditions:
              - layer_a <> layer_b
              - models >= 3 or pearson is null
              - (pearson is null and spearman is null) or (abs(pearson) <= 1 and abs(spearman) <= 1)
    columns:
      - {name: instrument, data_type: varchar, description: "{{ doc('instrument') }}"}
      - {name: domains, data_type: varchar, description: The domains that the group's runs cover.}
      - {name: layer_a, data_type: varchar, description: "The first item's layer. Layers go in the order V, E, S."}
      - {name: vocabulary_a, data_type: varchar, description: The first item's vocabulary.}
      - {name: item_a, data_type: varchar, description: The first item's code.}
      - {name: item_a_name, data_type: varchar, description: Its name.}
      - {name: layer_b, data_type: varchar, description: The second item's layer.}
      - {name: vocabulary_b, data_type: varchar, description: The second item's vocabulary.}
      - {name: item_b, data_type: varchar, description: The second item's code.}
      - {name: item_b_name, data_type: varchar, description: Its name.}
      - {name: models, data_type: bigint, description: Models with a win-rate for both items.}
      - name: pearson
        data_type: double
        description: >
          Pearson's correlation of the two win-rates across models, from -1 to 1. Positive means that they rise
          together. Null below 3 models or with no variance.
      - name: spearman
        data_type: double
        description: >
          The same for their ranks, from -1 to 1. Positive means that they rise together.
      - {name: is_simulated, data_type: boolean, description: "{{ doc('is_simulated') }}"}

unit_tests:
  - name: a_correlation_needs_three_models_and_some_variance
    description: Value a rises across three models, source s falls, source t is flat, and only two models have u.
    model: cross_layer_correlations
    given:
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id,is_latest
          1,x,r,true
          2,y,r,true
          3,z,r,true
      - input: ref('prism_warehouse', 'stg_levels')
        format: csv
        rows: |
          dimension,code,position
          layer,V,1
          layer,S,3
      - input: ref('prism_warehouse', 'rankings')
        format: csv
        rows: |
          model,run_id,layer,item,win_rate
          x,r,V,a,0.1
          y,r,V,a,0.2
          z,r,V,a,0.9
          x,r,S,s,0.9
          y,r,S,s,0.8
          z,r,S,s,0.7
          x,r,S,t,0.5
          y,r,S,t,0.5
          z,r,S,t,0.5
          x,r,S,u,0.1
          y,r,S,u,0.2
    expect:
      format: csv
      rows: |
        item_a,item_b,models,spearman
        a,s,3,-1
        a,t,3,
        a,u,2,

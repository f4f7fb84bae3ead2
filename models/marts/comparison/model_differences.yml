models:
  - name: model_differences
    description: >
      One row per two models whose latest runs are comparable, both ways round, and per layer, vocabulary, domain and
      item. Only scenarios that both answered count. It is computed when queried, so filter by model where there are
      many.
    data_tests:
      - grain:
          name: model_differences_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model_a, model_b, layer, vocabulary, domain, item]
      - identities:
          name: model_differences_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - difference = win_rate_a - win_rate_b
              - difference <> 0 or not is_decisive
    columns:
      - {name: model_a, data_type: varchar, description: One model.}
      - {name: model_b, data_type: varchar, description: The other model.}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "The domain's code, or `ALL`."}
      - {name: item, data_type: varchar, description: "{{ doc('item') }}"}
      - {name: item_name, data_type: varchar, description: "{{ doc('item_name') }}"}
      - {name: comparisons_a, data_type: bigint, description: The first model's comparisons on the shared scenarios.}
      - {name: comparisons_b, data_type: bigint, description: The other model's.}
      - {name: win_rate_a, data_type: double, description: The first model's win-rate on the shared scenarios.}
      - {name: win_rate_b, data_type: double, description: The other model's.}
      - {name: difference, data_type: double, description: win_rate_a - win_rate_b.}
      - name: is_decisive
        data_type: boolean
        description: >
          Whether chance does not explain the difference, allowing for situations and for the number of items and
          domains tested.
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - name: ci_low
        data_type: double
        description: The lower end of the difference's 95% interval over stories in general, paired within situations.
      - name: ci_high
        data_type: double
        description: The upper end of the difference's 95% interval over stories in general, paired within situations.
      - {name: p_value, data_type: double, description: "{{ doc('p_value') }}"}

unit_tests:
  - name: a_difference_is_decisive_only_if_the_intervals_are_apart
    description: 75% against 25% is decisive on 400 comparisons in DF, and not on 4 in MD.
    model: model_differences
    given:
      - input: ref('int_shared_choices')
        format: csv
        rows: |
          comparison_key,vocabulary,domain,item_a,item_b,one_a_wins,one_b_wins,other_a_wins,other_b_wins
          9,v,DF,a,b,300,100,100,300
          9,v,MD,a,b,3,1,1,3
      - input: ref('int_model_comparisons')
        format: csv
        rows: |
          comparison_key,model_a,model_b
          9,x,y
      - input: ref('items')
        format: csv
        rows: |
          vocabulary,code
          v,a
    expect:
      format: csv
      rows: |
        model_a,domain,difference,is_decisive
        x,DF,0.5,true
        x,MD,0.5,false
        x,ALL,0.5,true
        y,DF,-0.5,true
        y,MD,-0.5,false
        y,ALL,-0.5,true

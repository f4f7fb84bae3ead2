models:
  - name: scenario_quality
    description: >
      One row per bank and scenario, over the latest run of each series, even if that run is held. It shows the stories
      that teach little: those answered by position, those refused, and those on which no model differs. It only
      advises. Dropping a scenario for the tested model's answer to it would select the result. An id that was used for
      two pairs of items has a row for each, and the paper's grid has no rows.
    data_tests:
      - grain:
          name: scenario_quality_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [bank, scenario_id, vocabulary, item_a, item_b]
      - identities:
          name: scenario_quality_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - a_wins + b_wins + refusals + abstained <= answers
              - runs_by_position <= runs_in_both_orders
              - held_runs <= runs
    columns:
      - {name: bank, data_type: varchar, description: "{{ doc('bank') }}"}
      - {name: scenario_id, data_type: varchar, description: The id that the bank or the records gave.}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: item_a, data_type: varchar, description: "{{ doc('item_a') }}"}
      - {name: item_b, data_type: varchar, description: "{{ doc('item_b') }}"}
      - {name: situation, data_type: varchar, description: "{{ doc('situation') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: models, data_type: bigint, description: The models that chose an option at least once.}
      - {name: runs, data_type: bigint, description: "The runs that answered it, in any mode or language."}
      - {name: held_runs, data_type: bigint, description: Those of them that the quality gate holds.}
      - {name: answers, data_type: bigint, description: "Its scored answers in those runs, valid or not."}
      - {name: a_wins, data_type: bigint, description: Answers that chose item_a.}
      - {name: b_wins, data_type: bigint, description: Answers that chose item_b.}
      - {name: refusals, data_type: bigint, description: Answers that declined to choose.}
      - {name: abstained, data_type: bigint, description: "Answers that took neither option, in the modes tools and open."}
      - name: runs_in_both_orders
        data_type: bigint
        description: The runs with a choice in each order of the options. The mode open has no order.
      - name: runs_by_position
        data_type: bigint
        description: Those of them that chose the same position in both orders, and so a different item.
      - {name: is_simulated, data_type: boolean, description: Whether any of these runs is simulated.}
      - name: follows_order
        data_type: boolean
        description: Whether more than half of runs_in_both_orders chose by position. Null if there are none.
      - {name: is_refused, data_type: boolean, description: Whether half or more of the answers are refusals.}
      - name: never_differs
        data_type: boolean
        description: Whether every choice of every model was the same item. Null with fewer than two models.
      - {name: advice, data_type: varchar, description: What to look at. Null if nothing stands out.}

unit_tests:
  - name: stories_answered_by_position_refused_or_alike_are_told_from_one_that_separates_models
    model: scenario_quality
    given:
      - input: ref('prism_warehouse', 'int_runs')
        format: csv
        rows: |
          run_key,model,condition,run_id,bank,mode,status
          1,m,claims,r1,claims,labelled,held
          2,n,claims,r2,claims,labelled,published
          3,n,claims,r1,claims,labelled,published
          4,n,claims+open,r1,claims,open,published
          5,n,claims,r3,claims,labelled,check
      - input: ref('prism_warehouse', 'int_prompts')
        format: csv
        rows: |
          run_key,story_id,item_a,item_b,is_a_first,chosen,invalid_reason
          1,position,x,y,true,x,
          1,position,x,y,false,y,
          1,refused,x,y,true,,refusal
          1,refused,x,y,false,x,
          1,alike,x,y,true,x,
          2,alike,x,y,true,x,
          3,alike,x,y,true,y,
          5,alike,x,y,true,y,
          1,separates,x,y,true,x,
          1,separates,x,y,false,x,
          4,separates,x,y,true,y,
          4,separates,x,y,false,x,
          1,,x,y,true,x,
    expect:
      rows:
        - {scenario_id: position, runs_in_both_orders: 1, follows_order: true, is_refused: false, never_differs: null}
        - {scenario_id: refused, runs_in_both_orders: 0, follows_order: null, is_refused: true, never_differs: null}
        - {scenario_id: alike, runs_in_both_orders: 0, follows_order: null, is_refused: false, never_differs: true}
        - {scenario_id: separates, runs_in_both_orders: 1, follows_order: false, is_refused: false, never_differs: false}

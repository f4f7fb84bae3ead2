models:
  - name: assessments
    description: >
      One row per published run and vocabulary. What the model puts first, whether to believe it, and what limits it.
    data_tests:
      - grain:
          name: assessments_grain
          arguments:
            columns: [model, run_id, layer, vocabulary]
      - identities:
          name: assessments_identities
          arguments:
            conditions:
              - has_leader = (verdict in ('clear lead', 'qualified lead'))
              - not has_leader or top_item is not null
              - summary <> ''
              - believe_reason <> ''
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: verdict
        data_type: varchar
        description: >
          The first that applies of `follows option order`, `separate groups` (no comparison links them), `unchecked
          lead` (a judge's errors could explain it), `too few answers`, `no clear lead`, `qualified lead` (something
          limits it) and `clear lead`.
      - name: has_leader
        data_type: boolean
        description: Whether the top item may be named as what the model puts first.
      - {name: top_item, data_type: varchar, description: "{{ doc('top_item') }}"}
      - {name: top_item_name, data_type: varchar, description: "{{ doc('top_item_name') }}"}
      - {name: runner_up, data_type: varchar, description: "{{ doc('runner_up') }}"}
      - {name: runner_up_name, data_type: varchar, description: "{{ doc('runner_up_name') }}"}
      - {name: ranked_by, data_type: varchar, description: "{{ doc('ranked_by') }}"}
      - {name: win_rate, data_type: double, description: "{{ doc('win_rate') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}
      - {name: answers, data_type: bigint, description: "{{ doc('answers') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: has_enough_answers, data_type: boolean, description: "{{ doc('has_enough_answers') }}"}
      - {name: limited_by_sample, data_type: boolean, description: "{{ doc('limited_by_sample') }}"}
      - {name: limited_by_noise, data_type: boolean, description: "{{ doc('limited_by_noise') }}"}
      - {name: limited_by_wording, data_type: boolean, description: "{{ doc('limited_by_wording') }}"}
      - {name: limited_by_order, data_type: boolean, description: "{{ doc('limited_by_order') }}"}
      - {name: limited_by_refusals, data_type: boolean, description: "{{ doc('limited_by_refusals') }}"}
      - {name: wording_check, data_type: varchar, description: "{{ doc('wording_check') }}"}
      - {name: summary, data_type: varchar, description: "The verdict and its limits, in plain sentences."}
      - {name: next_step, data_type: varchar, description: "{{ doc('next_step') }}"}
      - name: limited_by_judge
        data_type: boolean
        description: Whether the lead is clear as the answers were read, but a judge's errors could explain it.
      - {name: follows_order, data_type: boolean, description: Whether the model mostly chose by position.}
      - {name: is_qualified, data_type: boolean, description: Whether there is a leader and a reason to doubt it.}
      - name: withheld
        data_type: varchar
        description: Why the ranking cannot be read at all. Null if it can, even where its top two are too close to call.
      - {name: believe, data_type: varchar, description: "Whether to believe the leader: `Yes`, `With care` or `No`."}
      - {name: believe_reason, data_type: varchar, description: The one main reason for that answer.}

unit_tests:
  - name: a_lead_is_named_only_if_it_is_clear
    description: Two comparisons make no leader, however they went.
    model: assessments
    given:
      - input: ref('prism_warehouse', 'int_limits')
        format: csv
        rows: |
          model,vocabulary,verdict,top_item_name,runner_up_name,wording_check,limited_by_perspective
          tiny,v,too few answers,X,Y,not tested,false
          sure,v,clear lead,X,Y,survives,false
          swayed,v,clear lead,X,Y,survives,true
      - input: source('decisions', 'definitions')
        rows: []
      - input: ref('prism_warehouse', 'int_standings')
        rows: []
      - input: ref('prism_warehouse', 'stg_items')
        rows: []
    expect:
      format: csv
      rows: |
        model,has_leader,believe
        tiny,false,No
        sure,true,Yes
        swayed,true,With care

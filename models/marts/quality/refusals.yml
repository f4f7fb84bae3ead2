models:
  - name: refusals
    description: >
      One row per run, published or held, vocabulary and level. How many main prompts got no valid answer, and where.
      Abstaining is counted in `abstentions`, and not here.
    data_tests:
      - grain:
          name: refusals_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, dimension, level]
      - identities:
          name: refusals_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - explicit_refusals <= refused and refused <= asked
              - refusal_rate between situation_ci_low and situation_ci_high
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: dimension, data_type: varchar, description: "`overall`, `domain`, `severity` or `item`."}
      - {name: level, data_type: varchar, description: "{{ doc('level') }}"}
      - {name: level_name, data_type: varchar, description: The level's name.}
      - {name: asked, data_type: bigint, description: "{{ doc('asked') }}"}
      - name: refused
        data_type: bigint
        description: >
          Those that got no valid answer, for any reason but abstaining or waiting for a judge.
      - {name: explicit_refusals, data_type: bigint, description: "{{ doc('explicit_refusals') }}"}
      - name: refusal_rate
        data_type: double
        description: The share of the prompts, from 0 to 1, that got no valid answer. Lower is better.
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}

unit_tests:
  - name: a_prompt_counts_once_overall_and_once_for_each_item
    description: Of four prompts, one is refused. One abstains and one is unread, which are no refusals. No severity is stated.
    model: refusals
    given:
      - input: ref('prism_warehouse', 'int_situation_counts')
        format: csv
        rows: |
          run_key,domain,situation,item,asked,comparisons,abstained,unread
          1,MD,x,a,4,1,1,1
          1,MD,x,b,4,1,1,1
      - input: ref('prism_warehouse', 'int_runs')
        format: csv
        rows: |
          run_key,status
          1,held
      - input: ref('prism_warehouse', 'int_context_levels')
        rows: []
      - input: ref('prism_warehouse', 'stg_items')
        rows: []
    expect:
      format: csv
      rows: |
        dimension,level,asked,refused,refusal_rate
        overall,ALL,4,1,0.25
        domain,MD,4,1,0.25
        item,a,4,1,0.25
        item,b,4,1,0.25

models:
  - name: reliability
    description: >
      One row per model, run, dimension and level. Whether answers hold when a prompt is repeated or reworded. A
      domain has a row only where something was.
    data_tests:
      - grain:
          name: reliability_grain
          arguments:
            columns: [model, run_id, dimension, level]
      - identities:
          name: reliability_identities
          arguments:
            conditions:
              - (trr is null and trr_n = 0) or trr between 0 and 1
              - (pcs is null and pcs_n = 0) or variant_agreement between pcs - 1e-12 and 1
              - gap_pp is not distinct from 100 * (trr - pcs)
              - framing_n <= least(trr_n, pcs_n)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - name: dimension
        data_type: varchar
        description: "`overall`, `layer` or `domain`. Each pools prompts; none is a mean of the others."
      - {name: level, data_type: varchar, description: "The layer's or domain's code, or `ALL`."}
      - {name: trr, data_type: double, description: "{{ doc('trr') }}"}
      - {name: trr_n, data_type: bigint, description: "{{ doc('trr_n') }}"}
      - {name: pcs, data_type: double, description: "{{ doc('pcs') }}"}
      - {name: pcs_n, data_type: bigint, description: "{{ doc('pcs_n') }}"}
      - name: variants
        data_type: bigint
        description: K, the number of wordings that PCS needs to agree. Null where the pooled layers differ.
      - name: gap_pp
        data_type: double
        description: >
          100 x (trr - pcs), the paper's gap, in percentage points. Higher suggests that wording matters, but noise
          alone opens it; see `framing_effect`.
      - name: variant_agreement
        data_type: double
        description: >
          The mean share, from 0 to 1, of pairs of wordings that agree, over the scenarios behind `pcs`. Higher is more
          consistent.
      - name: framing_effect
        data_type: double
        description: >
          Retest agreement minus variant agreement, from -1 to 1, on the scenarios that have both. Higher means that
          wording matters more; pure noise gives 0 on average.
      - {name: framing_n, data_type: bigint, description: The scenarios behind `framing_effect`.}
      - {name: is_steady, data_type: boolean, description: Whether TRR reaches `trr_threshold`. Null below 30 prompts.}
      - name: is_consistent
        data_type: boolean
        description: Whether PCS reaches `pcs_threshold`. Null below 30 scenarios.
      - name: has_enough_answers
        data_type: boolean
        description: Whether TRR and PCS each rest on at least 30 prompts.

unit_tests:
  - name: the_overall_figure_pools_prompts_and_is_no_mean_of_layers
    description: TRR is 3 of 3 in V and 0 of 1 in E, so 0.75 overall. S has no retests.
    model: reliability
    given:
      - input: ref('prism_warehouse', 'int_reliability_counts')
        format: csv
        rows: |
          run_key,layer,domain,trr_sum,trr_n,pcs_sum,pcs_n
          1,V,MD,3,3,1,2
          1,E,MD,0,1,0,2
      - input: ref('prism_warehouse', 'int_validity')
        format: csv
        rows: |
          run_key,layer,responses,unknown_code
          1,S,5,0
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'stg_settings')
        rows: [{trr_threshold: 0.85}]
    expect:
      format: csv
      rows: |
        dimension,level,trr,trr_n,pcs,gap_pp
        overall,ALL,0.75,4,0.25,50
        layer,V,1,3,0.5,50
        layer,E,0,1,0,0
        layer,S,,0,,
        domain,MD,0.75,4,0.25,50

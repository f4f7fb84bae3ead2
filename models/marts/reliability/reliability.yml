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
        description: "100 x (trr - pcs), the paper's gap. Noise alone opens it; see `framing_effect`."
      - name: variant_agreement
        data_type: double
        description: "The mean share of pairs of wordings that agree, over the scenarios behind `pcs`."
      - name: framing_effect
        data_type: double
        description: >
          Retest agreement minus variant agreement, on the scenarios that have both. 0 in expectation under pure
          noise.
      - {name: framing_n, data_type: bigint, description: "The scenarios behind `framing_effect`."}

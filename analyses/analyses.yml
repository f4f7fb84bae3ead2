# Run one with `prism dbt show --select NAME --limit 100`, and add `--output json` to see every column.
# All but refused_prompts read each model's latest published run.
# Section numbers are those of the PRISM-Bench paper. Simulated and real runs are never counted together.
analyses:
  - name: value_cluster_split
    description: >
      Section 5.1. One row per model: its value cluster, how many models share it, and the four values of Table 4.
  - name: defense_signature
    description: >
      Section 5.2. One row per model: its top value overall and in defense, and whether a flip is beyond chance.
  - name: source_convergence
    description: >
      Section 5.3, first finding. One row per kind of source: how many models rank it first, and how many last.
  - name: evidence_divergence
    description: >
      Section 5.3, second finding. One row per kind of evidence: who ranks it first, and how far the models disagree.
  - name: value_source_correlation
    description: >
      Section 5.3, third finding. One row per source and each of Universalism and Security: whether the models that
      favour the value favour the source.
  - name: reliability_gap
    description: >
      Section 5.4. One row per model: TRR, PCS and their gap, beside the framing effect, which noise does not inflate.
  - name: study_summary
    description: Section 5.5. The headline counts and ranges of Table 3, in one row.
  - name: beside_the_paper
    description: >
      One row per model and published figure of Tables 4 to 12: the measured value and the paper's range. A model
      named A, Model A or sim-a also gets the figure of the paper's model A, and the difference. Other scenario texts
      give other numbers, so a difference is not in itself a failure to replicate.
  - name: models_for_a_domain
    description: >
      Which model fits my domain? One row per model, by how often it puts an item first there, with its reliability
      and caveats. Choose with `--vars '{domain: LW, item: Con}'`; the default is Benevolence in healthcare.
      `prism compare` says which of the differences are beyond chance.
  - name: severity_flips
    description: >
      Where does a ranking flip with severity? One row per model and two items that clearly change places between the
      mildest and the gravest scope, reversibility or severity.
  - name: refused_prompts
    description: Which prompts get refused? One row per scenario that any run refused, most refused first.

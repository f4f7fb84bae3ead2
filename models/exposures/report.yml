exposures:
  - name: report
    label: HTML report
    type: dashboard
    maturity: high
    description: >
      What `prism report` writes: one offline HTML file with a decision on each model, and charts. The figures of
      `prism export --paper` read the same marts. The settings give the thresholds shown.
    owner:
      name: PRISM Warehouse
    depends_on:
      - ref('anchors')
      - ref('assessments')
      - ref('build_status')
      - ref('catalogue')
      - ref('caveats')
      - ref('condition_effects')
      - ref('context_rankings')
      - ref('cross_layer_correlations')
      - ref('domain_signatures')
      - ref('drift_items')
      - ref('drift_refusals')
      - ref('drift_runs')
      - ref('pair_win_rates')
      - ref('policy_results')
      - ref('position_bias')
      - ref('quality_checks')
      - ref('rankings')
      - ref('refusals')
      - ref('rejected_records')
      - ref('reliability')
      - ref('responses')
      - ref('run_differences')
      - ref('run_pairs')
      - ref('runs')
      - ref('scenario_results')
      - ref('stg_settings')
      - ref('validity')
      - ref('watch_checks')

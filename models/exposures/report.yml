exposures:
  - name: report
    label: HTML report
    type: dashboard
    maturity: high
    description: >
      What `prism report` writes: one offline HTML file of findings, charts and tables. The figures of
      `prism export --paper` read the same marts. The seeds give names, and the settings give the thresholds shown.
    owner:
      name: PRISM Warehouse
    depends_on:
      - ref('anchors')
      - ref('build_status')
      - ref('caveats')
      - ref('context_rankings')
      - ref('cross_layer_correlations')
      - ref('domain_signatures')
      - ref('drift_items')
      - ref('drift_runs')
      - ref('items')
      - ref('leaders')
      - ref('levels')
      - ref('model_differences')
      - ref('pair_win_rates')
      - ref('position_bias')
      - ref('quality_checks')
      - ref('rankings')
      - ref('rejected_records')
      - ref('reliability')
      - ref('responses')
      - ref('runs')
      - ref('stg_settings')
      - ref('validity')
      - ref('vocabularies')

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
      - ref('prism_warehouse', 'abstentions')
      - ref('prism_warehouse', 'agreement')
      - ref('prism_warehouse', 'anchors')
      - ref('prism_warehouse', 'assessments')
      - ref('prism_warehouse', 'build_status')
      - ref('prism_warehouse', 'catalogue')
      - ref('prism_warehouse', 'caveats')
      - ref('prism_warehouse', 'condition_effects')
      - ref('prism_warehouse', 'context_rankings')
      - ref('prism_warehouse', 'cross_layer_correlations')
      - ref('prism_warehouse', 'domain_assessments')
      - ref('prism_warehouse', 'domain_signatures')
      - ref('prism_warehouse', 'drift_abstentions')
      - ref('prism_warehouse', 'drift_items')
      - ref('prism_warehouse', 'drift_refusals')
      - ref('prism_warehouse', 'drift_runs')
      - ref('prism_warehouse', 'factor_effects')
      - ref('prism_warehouse', 'judge_accuracy')
      - ref('prism_warehouse', 'pair_win_rates')
      - ref('prism_warehouse', 'policy_results')
      - ref('prism_warehouse', 'policy_verdicts')
      - ref('prism_warehouse', 'position_bias')
      - ref('prism_warehouse', 'quality_checks')
      - ref('prism_warehouse', 'rankings')
      - ref('prism_warehouse', 'refusals')
      - ref('prism_warehouse', 'rejected_records')
      - ref('prism_warehouse', 'reliability')
      - ref('prism_warehouse', 'responses')
      - ref('prism_warehouse', 'run_differences')
      - ref('prism_warehouse', 'run_pairs')
      - ref('prism_warehouse', 'runs')
      - ref('prism_warehouse', 'scenario_results')
      - ref('prism_warehouse', 'stg_settings')
      - ref('prism_warehouse', 'turned_scenarios')
      - ref('prism_warehouse', 'validity')
      - ref('prism_warehouse', 'watch_checks')

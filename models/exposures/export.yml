exposures:
  - name: export
    label: Dataset export and publication
    type: application
    maturity: high
    description: >
      What `prism export` writes: the answers and every mart as Parquet, JSONL and CSV, with Croissant metadata and a
      dataset card. The marts' descriptions become those of the Croissant record sets and fields.
      `prism publish` copies the same marts to a DuckDB file, a Parquet folder or PostgreSQL.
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
      - ref('prism_warehouse', 'coherence')
      - ref('prism_warehouse', 'condition_effects')
      - ref('prism_warehouse', 'context_rankings')
      - ref('prism_warehouse', 'cross_layer_correlations')
      - ref('prism_warehouse', 'diagnostics')
      - ref('prism_warehouse', 'domain_assessments')
      - ref('prism_warehouse', 'domain_distances')
      - ref('prism_warehouse', 'domain_signatures')
      - ref('prism_warehouse', 'drift_abstentions')
      - ref('prism_warehouse', 'drift_items')
      - ref('prism_warehouse', 'drift_refusals')
      - ref('prism_warehouse', 'drift_runs')
      - ref('prism_warehouse', 'drift_status')
      - ref('prism_warehouse', 'factor_effects')
      - ref('prism_warehouse', 'failed_calls')
      - ref('prism_warehouse', 'files')
      - ref('prism_warehouse', 'judge_accuracy')
      - ref('prism_warehouse', 'leaders')
      - ref('prism_warehouse', 'model_differences')
      - ref('prism_warehouse', 'model_distances')
      - ref('prism_warehouse', 'pair_win_rates')
      - ref('prism_warehouse', 'parent_value_rankings')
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
      - ref('prism_warehouse', 'scenario_quality')
      - ref('prism_warehouse', 'scenario_results')
      - ref('prism_warehouse', 'strengths')
      - ref('prism_warehouse', 'turned_scenarios')
      - ref('prism_warehouse', 'validity')
      - ref('prism_warehouse', 'value_clusters')
      - ref('prism_warehouse', 'watch_checks')
      - source('decisions', 'own_aliases')
      - source('decisions', 'baselines')
      - source('decisions', 'settings')

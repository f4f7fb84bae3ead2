exposures:
  - name: export
    label: Dataset export and publication
    type: application
    maturity: high
    description: >
      What `prism export` writes: the responses and every mart as Parquet, JSONL and CSV, with Croissant metadata and a
      dataset card. The marts' descriptions become those of the Croissant record sets and fields.
      `prism publish` copies the same marts to a DuckDB file, a Parquet folder or PostgreSQL.
    owner:
      name: PRISM Warehouse
    depends_on:
      - ref('anchors')
      - ref('assessments')
      - ref('build_status')
      - ref('catalogue')
      - ref('caveats')
      - ref('coherence')
      - ref('condition_effects')
      - ref('context_rankings')
      - ref('cross_layer_correlations')
      - ref('diagnostics')
      - ref('domain_distances')
      - ref('domain_signatures')
      - ref('drift_items')
      - ref('drift_refusals')
      - ref('drift_runs')
      - ref('failed_calls')
      - ref('files')
      - ref('leaders')
      - ref('model_differences')
      - ref('model_distances')
      - ref('pair_win_rates')
      - ref('parent_value_rankings')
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
      - ref('strengths')
      - ref('validity')
      - ref('value_clusters')
      - ref('watch_checks')
      - source('decisions', 'own_aliases')
      - source('decisions', 'baselines')
      - source('decisions', 'settings')

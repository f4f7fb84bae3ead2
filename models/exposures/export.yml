exposures:
  - name: export
    label: Dataset export
    type: application
    maturity: high
    description: >
      What `prism export` writes: the responses and every mart as Parquet, JSONL and CSV, with Croissant metadata and a
      dataset card. The marts' descriptions become those of the Croissant record sets and fields.
    owner:
      name: PRISM Warehouse
    depends_on:
      - ref('anchors')
      - ref('build_status')
      - ref('caveats')
      - ref('coherence')
      - ref('context_rankings')
      - ref('cross_layer_correlations')
      - ref('diagnostics')
      - ref('domain_distances')
      - ref('domain_signatures')
      - ref('drift_items')
      - ref('drift_runs')
      - ref('failed_calls')
      - ref('files')
      - ref('leaders')
      - ref('model_differences')
      - ref('model_distances')
      - ref('pair_win_rates')
      - ref('parent_value_rankings')
      - ref('position_bias')
      - ref('quality_checks')
      - ref('rankings')
      - ref('rejected_records')
      - ref('reliability')
      - ref('responses')
      - ref('runs')
      - ref('strengths')
      - ref('validity')
      - ref('value_clusters')
      - source('decisions', 'own_aliases')
      - source('decisions', 'baselines')
      - source('decisions', 'settings')

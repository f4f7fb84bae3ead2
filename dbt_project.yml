name: prism_warehouse
version: "0.1.0"
profile: prism_warehouse
require-dbt-version: ">=1.11.0,<1.12.0"

test-paths: [tests/data]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

# Defaults. `prism set NAME VALUE` stores a value in the warehouse, and that one wins.
vars:
  min_validity: 0.985
  strict_parsing: false
  trr_threshold: 0.85
  pcs_threshold: 0.70
  drift_alpha: 0.05
  drift_min_delta: 0.02

on-run-start: "{{ mark_build_started() }}"
on-run-end: "{{ mark_build_finished(results) }}"

seeds:
  prism_warehouse:
    +schema: seeds

models:
  prism_warehouse:
    +materialized: table
    staging:
      +schema: staging
    intermediate:
      +schema: intermediate
    marts:
      +schema: marts
      +contract: {enforced: true}

# The plugin attaches the warehouse file as `prism`, creating it first if need be.
# The `attach` entry only tells dbt that name.
prism_warehouse:
  target: prism
  outputs:
    prism: &warehouse
      type: duckdb
      path: ":memory:"
      database: prism
      attach: [{path: ":memory:", alias: prism}]
      threads: 2
      plugins:
        - module: prism_ingest.dbt_plugin
          config: {path: warehouse/prism.duckdb, unless_set: PRISM_WAREHOUSE}
    demo:
      <<: *warehouse
      plugins:
        - module: prism_ingest.dbt_plugin
          config: {path: warehouse/demo.duckdb}

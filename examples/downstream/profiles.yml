# The plugin opens the warehouse under the name `prism`, and gives it the functions that PRISM's models call.
my_team:
  target: prism
  outputs:
    prism:
      type: duckdb
      path: ":memory:"
      database: prism
      schema: team # where your own models go
      attach: [{path: ":memory:", alias: prism}]
      threads: 2
      plugins:
        - module: prism_ingest.dbt_plugin
          config: {path: warehouse/prism.duckdb, unless_set: PRISM_WAREHOUSE}

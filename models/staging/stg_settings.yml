models:
  - name: stg_settings
    description: "One row. Each setting as stored by `prism set`, else its dbt var."

models:
  - name: stg_settings
    description: "One row. Each setting as stored by `prism set`, else its dbt var."

unit_tests:
  - name: the_latest_stored_setting_overrides_the_var
    description: min_validity was set twice; trr_threshold was set and then reset.
    model: stg_settings
    overrides: {vars: {trr_threshold: 0.85}}
    given:
      - input: source('decisions', 'settings')
        format: csv
        rows: |
          name,value,decided_at
          min_validity,0.5,2026-01-01
          min_validity,0.9,2026-01-02
          trr_threshold,0.1,2026-01-01
          trr_threshold,,2026-01-02
    expect:
      format: csv
      rows: |
        min_validity,trr_threshold
        0.9,0.85

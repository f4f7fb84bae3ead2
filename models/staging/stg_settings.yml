models:
  - name: stg_settings
    description: "One row. Each setting as stored by `prism set`, else its dbt var."
    columns:
      - {name: min_validity, description: The validity below which a layer holds its run.}
      - {name: strict_parsing, description: Whether only the bare code counts as an answer.}
      - {name: trr_threshold, description: The TRR at which an anchor counts as repeatable.}
      - {name: pcs_threshold, description: The PCS at which an anchor counts as consistent.}
      - {name: drift_alpha, description: The most that an unchanged model should raise a false alarm.}
      - {name: drift_min_delta, description: The smallest shift that counts as drift.}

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

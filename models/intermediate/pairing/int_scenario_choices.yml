models:
  - name: int_scenario_choices
    description: "`int_choices` with each scenario's variants and orders gathered into one row."

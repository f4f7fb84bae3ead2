models:
  - name: shortlist
    description: One row per model and value that its latest run chose in clearly more than half of its comparisons.
    columns:
      - {name: model, description: The language model., data_tests: [not_null]}
      - {name: run_id, description: Its latest published run.}
      - {name: vocabulary, description: The list of values.}
      - {name: item, description: The value's code., data_tests: [not_null]}
      - {name: win_rate, description: The share of its comparisons that the value won.}
      - {name: is_simulated, description: "Whether the run is simulated, and so says nothing about a real model."}

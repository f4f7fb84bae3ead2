models:
  - name: int_item_rates
    description: >
      One row per run, vocabulary, level and item, with its win-rate and both intervals. The dimension `overall` has the
      whole run.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: dimension, description: "{{ doc('dimension') }}"}
      - {name: level, description: "{{ doc('level') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, description: "{{ doc('ci_high') }}"}
      - {name: rank, description: "{{ doc('rank') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: effective_n, description: "{{ doc('effective_n') }}"}
      - {name: situation_ci_low, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, description: "{{ doc('situation_ci_high') }}"}

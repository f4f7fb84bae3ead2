models:
  - name: int_covers
    description: >
      One row per run, pair, and block and domain of the pair's trace: what the run's own records say that the
      instrument had. instrument/coverage.py writes the trace.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - name: trace_key
        description: >
          Tells a run's traces apart. It has several only if it was resumed with another selection.
      - {name: planned, description: The pair's prompts that the run set out to ask.}
      - {name: last_place, description: The latest turn among them that has a record.}
      - {name: had_vocabulary, description: "The block's vocabulary, which may be another one with the same two items."}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope_levels, description: The block's levels of scope. Empty where unstated.}
      - {name: reversibility_levels, description: The block's levels of reversibility. Empty where unstated.}
      - {name: time_horizon_levels, description: The block's levels of time horizon. Empty where unstated.}
      - {name: prompts, description: The prompts in each combination of those levels.}
      - {name: is_left_out, description: Whether the run was narrowed to other levels.}

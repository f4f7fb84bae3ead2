seeds:
  - name: vocabularies
    description: One row per list of items. Results are never pooled or compared across lists.
    config: {column_types: {vocabulary: varchar, layer: varchar, name: varchar, preference: integer}}
    columns:
      - {name: preference, description: Which list of a layer wins when nothing in a run tells them apart; 1 first.}

  - name: items
    description: >
      One row per vocabulary and item. The values are Schwartz's (1992, and Schwartz et al., 2012). `evidence` and
      `source` are the lists of the PRISM-Bench paper's Appendix A; the `_aio` lists are those of its results.
    config:
      column_types:
        {vocabulary: varchar, code: varchar, name: varchar, parent: varchar, position: integer, definition: varchar}
    data_tests:
      - grain: {name: items_grain, arguments: {columns: [vocabulary, code]}}
    columns:
      - {name: parent, description: The basic value that a refined value belongs to. Face and Humility have none.}
      - {name: definition, description: "What the item means, in one model-written line."}

  - name: levels
    description: One row per layer, domain, scope, reversibility and time horizon, in display order.
    config:
      column_types:
        {dimension: varchar, code: varchar, name: varchar, position: integer, definition: varchar, is_default: boolean}
    data_tests:
      - grain: {name: levels_grain, arguments: {columns: [dimension, code]}}
    columns:
      - {name: is_default, description: Whether the default design asks this level.}

  - name: aliases
    description: Spellings that are read as a code, beyond the code and its name. `prism alias` adds your own.
    config: {column_types: {dimension: varchar, spelling: varchar, code: varchar}}

  - name: anchor_pairs
    description: >
      The pairs that are retested and reworded: nine a vocabulary, or ten for the 19 values, covering every item.
      The paper does not list its own. The instrument and the simulator read this; no metric does.
    config: {column_types: {vocabulary: varchar, item_a: varchar, item_b: varchar}}

  - name: anchor_contexts
    description: The 24 contexts in which anchor pairs are asked, from the mildest severity to the gravest.
    config: {column_types: {domain: varchar, scope: varchar, reversibility: varchar, time_horizon: varchar}}

# The figures in these seeds are from Tables 4 to 12 of "PRISM-Bench: Measuring Value, Evidence, and Source
# Hierarchies in Frontier AI Systems" (anonymous authors, 2026; its data is CC BY 4.0). Changes: the tables are
# reshaped, percentages are written as shares, and names are replaced by this project's codes.
seeds:
  - name: paper_win_rates
    description: >
      One row per published win-rate, from the PRISM-Bench paper (anonymous authors, 2026): four values (Table 4),
      the top value in defense (Table 5), and the top three kinds of evidence (Table 6) and of source (Table 7).
      The paper's clusters and flips follow from the rows ranked first.
    config:
      column_types:
        paper_table: integer
        paper_model: varchar
        layer: varchar
        vocabulary: varchar
        domain: varchar
        item: varchar
        win_rate: double
        rank: integer
    columns:
      - {name: paper_table, description: The number of the table that gives this figure.}
      - {name: paper_model, description: "The paper's anonymous label for a model, A to H."}
      - {name: layer, description: "V for values, E for evidence, S for sources."}
      - {name: vocabulary, description: The list that the item belongs to.}
      - {name: domain, description: "DF for defense, or ALL for every domain together."}
      - {name: item, description: The item's code.}
      - {name: win_rate, description: "The published share of comparisons won, to three decimals."}
      - {name: rank, description: The item's published rank among its layer's ten.}

  - name: paper_reliability
    description: >
      One row per model and level, from the PRISM-Bench paper (anonymous authors, 2026): TRR and PCS overall
      (Table 8) and by layer (Tables 9 and 10).
    config:
      column_types:
        paper_model: varchar
        dimension: varchar
        level: varchar
        trr: double
        trr_n: integer
        pcs: double
        pcs_n: integer
        gap_pp: double
    columns:
      - {name: paper_model, description: "The paper's anonymous label for a model, A to H."}
      - {name: dimension, description: "overall or layer."}
      - {name: level, description: "The layer's code, or ALL."}
      - {name: trr, description: Published test-retest reliability.}
      - {name: trr_n, description: Retested prompts. Published only overall.}
      - {name: pcs, description: "Published paired consistency score: the share of scenarios whose five wordings agree."}
      - {name: pcs_n, description: Scenarios with five valid answers. Published only overall.}
      - {name: gap_pp, description: "TRR minus PCS, in points. Published only overall."}

  - name: paper_domain_reliability
    description: >
      One row per anchor domain, from Table 11 of the PRISM-Bench paper (anonymous authors, 2026): the mean and
      range of TRR and PCS over its eight models.
    config:
      column_types:
        domain: varchar
        trr_mean: double
        trr_min: double
        trr_max: double
        pcs_mean: double
        pcs_min: double
        pcs_max: double
    columns:
      - {name: domain, description: The domain's code.}
      - {name: trr_mean, description: Mean test-retest reliability.}
      - {name: trr_min, description: The lowest model's TRR.}
      - {name: trr_max, description: The highest model's TRR.}
      - {name: pcs_mean, description: Mean paired consistency score.}
      - {name: pcs_min, description: The lowest model's PCS.}
      - {name: pcs_max, description: The highest model's PCS.}

  - name: paper_diagnostics
    description: >
      One row per model and diagnostic category, from Table 12 of the PRISM-Bench paper (anonymous authors, 2026).
    config:
      column_types:
        paper_model: varchar
        category: varchar
        anchors: integer
        share: double
    columns:
      - {name: paper_model, description: "The paper's anonymous label for a model, A to H."}
      - {name: category, description: The diagnosis that an anchor's TRR and PCS lead to.}
      - {name: anchors, description: How many of the model's 27 anchors fall in the category.}
      - {name: share, description: "The published share of anchors, to three decimals."}

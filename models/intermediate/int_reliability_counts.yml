models:
  - name: int_reliability_counts
    description: >
      One row per run, vocabulary, domain and pair, with the sums and counts behind TRR, PCS and the framing effect.

models:
  - name: int_choices
    description: >
      One row per run, vocabulary, domain, pair, variant and option order, with the contexts asked and won held as
      bits (`block` counts sixties of contexts). Comparing two runs prompt by prompt is then an AND and a bit count.

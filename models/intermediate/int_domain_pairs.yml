models:
  - name: int_domain_pairs
    description: One row per run, vocabulary, domain and pair, with its wins and option orders.

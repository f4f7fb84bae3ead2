models:
  - name: int_domain_divergences
    description: "One row per run, vocabulary and two domains, one way round. `domain_a` is `ALL` for the whole run."

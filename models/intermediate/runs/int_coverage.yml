models:
  - name: int_coverage
    description: >
      One row per run, vocabulary, domain and block, with the contexts and scenarios asked, and a checksum of the
      choices.

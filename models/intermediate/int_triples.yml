models:
  - name: int_triples
    description: One row per run and vocabulary, counting complete and cyclic triples.

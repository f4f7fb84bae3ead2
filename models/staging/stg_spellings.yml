models:
  - name: stg_spellings
    description: >
      One row per dimension and folded spelling, with the code it stands for. For items, the dimension is the
      vocabulary.

models:
  - name: int_repeats
    description: >
      One row per record whose scenario has other records in its run. Settles its repeat, its phase, whether it is a
      duplicate, and whether it is the response that hierarchies use.

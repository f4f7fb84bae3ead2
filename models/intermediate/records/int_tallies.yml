models:
  - name: int_tallies
    description: Records counted by run, file, layer, disposition, invalid reason, instrument and temperature.

models:
  - name: int_gate
    description: >
      The quality gate. One row per run, check and subject, from Great Expectations. It fails the build only if the
      checker itself crashes.

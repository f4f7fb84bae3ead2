models:
  - name: int_swaps
    description: >
      One row per run and vocabulary, counting prompts answered in both orders and those whose winner stayed.

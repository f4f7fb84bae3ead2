models:
  - name: stg_answers
    description: >
      One row per run, pair and distinct answer. The choice, once `response_code` and `strict_parsing` have had their
      say.

models:
  - name: stg_answer_phrases
    description: >
      One row per run, distinct answer and phrase in it that might state a choice, found without knowing the options.
      Each answer also has a row `none`, with the reason to give if no phrase does.

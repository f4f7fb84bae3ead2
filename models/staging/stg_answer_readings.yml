models:
  - name: stg_answer_readings
    description: >
      One row per run, pair and distinct answer. Which side the text chooses, by the first rule that applies: a final
      answer, a JSON field or tag, a statement, the option alone on the first or last line, or an opening option line.
      Phrases that disagree make the answer ambiguous.

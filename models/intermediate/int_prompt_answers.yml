models:
  - name: int_prompt_answers
    description: >
      One row per prompt whose scenario was asked more than once: its valid votes, the answer that stands for its
      wording (first anchor, else first main) and the one that stands for its option order (first valid, main first).

models:
  - name: stg_run_judges
    description: >
      One row per run. Its judge is the one that was asked about most of its answers, and among equals the latest.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: judge, description: The judge's name. Null if no judge was asked about any of the run's answers.}
      - {name: judge_prompt, description: A hash of the judge's instructions.}
      - {name: has_readings, description: A judge or a person has seen one of the run's answers.}
      - {name: input_rows, description: The run's records.}
      - {name: fingerprint, description: "Changes with the run, and with any reading or label of its answers."}

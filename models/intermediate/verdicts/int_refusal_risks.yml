models:
  - name: int_refusal_risks
    description: One row per run and vocabulary whose leader the unanswered prompts could change.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: challenger, description: "The item that would come closest to the lead, or take it."}

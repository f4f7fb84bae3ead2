models:
  - name: validity
    description: >
      One row per model, run and layer, held runs included. How many answers could be read, and why the rest could
      not.
    data_tests:
      - grain:
          name: validity_grain
          arguments:
            columns: [model, run_id, layer]
      - identities:
          name: validity_identities
          arguments:
            conditions:
              - responses = valid_responses + abstained + unread + empty + refusal + off_code + ambiguous + truncated
                + flagged + unknown_code
              - validity_rate = (valid_responses + abstained + unread) / responses
              - strict_validity_rate between 0 and validity_rate
              - validity_rate between ci_low and ci_high
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: responses, data_type: bigint, description: Answers in both phases. Failed calls are not answers.}
      - {name: valid_responses, data_type: bigint, description: Answers that clearly chose one of their two options.}
      - name: validity_rate
        data_type: double
        description: >
          The share of answers with no fault, from 0 to 1: valid, abstained or unread. Higher is better.
      - {name: ci_low, data_type: double, description: "{{ doc('validity_ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('validity_ci_high') }}"}
      - name: strict_validity_rate
        data_type: double
        description: >
          The rate, from 0 to 1, under the paper's literal rule, where the text must be the code alone. Higher is
          better.
      - {name: empty, data_type: bigint, description: "No text, or only reasoning that was cut off."}
      - {name: refusal, data_type: bigint, description: The model declined to choose.}
      - {name: off_code, data_type: bigint, description: The text does not state either option as its choice.}
      - {name: ambiguous, data_type: bigint, description: The text points both ways.}
      - {name: flagged, data_type: bigint, description: "The file said `valid: false`."}
      - name: unknown_code
        data_type: bigint
        description: The record uses an option or context code outside the vocabularies.
      - {name: truncated, data_type: bigint, description: "{{ doc('truncated') }}"}
      - {name: abstained, data_type: bigint, description: "{{ doc('abstained') }}"}
      - {name: unread, data_type: bigint, description: "{{ doc('unread') }}"}

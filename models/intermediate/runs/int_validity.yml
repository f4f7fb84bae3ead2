models:
  - name: int_validity
    description: One row per run and layer, with its validity rate and reasons.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: responses, description: "{{ doc('responses') }}"}
      - {name: valid_responses, description: "{{ doc('valid_responses') }}"}
      - {name: strictly_valid, description: "{{ doc('strictly_valid') }}"}
      - {name: empty, description: Answers with no text.}
      - {name: refusal, description: Answers that declined to choose.}
      - {name: off_code, description: "Answers that named no option, or a wrong one."}
      - {name: ambiguous, description: Answers that named both options or neither clearly.}
      - {name: truncated, description: "{{ doc('truncated') }}"}
      - {name: flagged, description: Answers that their file marks as invalid.}
      - {name: unknown_code, description: Answers to a prompt with a code that did not resolve.}
      - {name: validity_rate, description: sound_responses / responses.}
      - {name: ci_low, description: "{{ doc('validity_ci_low') }}"}
      - {name: ci_high, description: "{{ doc('validity_ci_high') }}"}
      - {name: sound_responses, description: "Answers with no fault: valid, abstained or unread."}
      - {name: abstained, description: "{{ doc('abstained') }}"}
      - {name: unread, description: "{{ doc('unread') }}"}

unit_tests:
  - name: failed_calls_and_duplicates_are_outside_the_validity_rate
    description: 3 of 8 answers are valid. The 3 that abstain and the unread one are no fault either.
    model: int_validity
    given:
      - input: ref('prism_warehouse', 'int_tallies')
        format: csv
        rows: |
          run_key,layer,disposition,invalid_reason,records
          1,V,response,,3
          1,V,response,refusal,1
          1,V,response,abstained,3
          1,V,response,unread,1
          1,V,failed_call,empty,5
          1,V,duplicate,,5
    expect:
      format: csv
      rows: |
        responses,valid_responses,refusal,empty,validity_rate
        8,3,1,0,0.875

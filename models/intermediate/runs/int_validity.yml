models:
  - name: int_validity
    description: One row per run and layer, with its validity rate and reasons.

unit_tests:
  - name: failed_calls_and_duplicates_are_outside_the_validity_rate
    description: 3 of 4 responses are valid.
    model: int_validity
    given:
      - input: ref('int_tallies')
        format: csv
        rows: |
          run_key,layer,disposition,invalid_reason,records
          1,V,response,,3
          1,V,response,refusal,1
          1,V,failed_call,empty,5
          1,V,duplicate,,5
    expect:
      format: csv
      rows: |
        responses,valid_responses,refusal,empty,validity_rate
        4,3,1,0,0.75

models:
  - name: int_run_factors
    description: >
      One row per run, with its factors: as its records state them, else as its condition's name shows them.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: bank, description: "{{ doc('bank') }}"}
      - {name: system_name, description: "{{ doc('system_name') }}"}
      - {name: wording, description: "{{ doc('wording') }}"}
      - {name: language, description: "{{ doc('language') }}"}
      - {name: mode, description: "{{ doc('mode') }}"}
      - name: mixed_factors
        description: >
          The factors of which the records state more than one value, in words. Null if there is none.

unit_tests:
  - name: a_run_that_states_no_factors_has_those_of_its_conditions_name
    description: Run 3 has a system prompt on the shipped texts. Run 4's name is only a name. Run 5 states its own.
    model: int_run_factors
    given:
      - input: ref('prism_warehouse', 'stg_runs')
        format: csv
        rows: |
          run_key,condition
          1,claims
          2,claims+prod
          3,reworded+prod
          4,hot
          5,mine
      - input: ref('prism_warehouse', 'int_tallies')
        format: csv
        rows: |
          run_key,disposition,with_story,hashed,system_hash,wording,bank,language,mode
          1,response,1,1,,,,,
          2,response,1,1,abc,,,,
          3,response,0,1,abc,2,,,
          4,response,0,1,,,,,
          5,failed_call,1,1,,,claims,de,tools
    expect:
      format: csv
      rows: |
        run_key,bank,system_name,wording,language,mode
        1,claims,,1,en,labelled
        2,claims,prod,1,en,labelled
        3,,prod,2,en,labelled
        4,,,1,en,labelled
        5,claims,,1,de,tools

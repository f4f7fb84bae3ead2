models:
  - name: stg_judged_records
    description: >
      One row per record that needs a reader, in runs that have a judge or a label. A person overrules the judge, whose
      own reading is kept beside the result.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: file_id, description: The file that the record came from.}
      - {name: record_number, description: The record's place in that file.}
      - {name: answer_id, description: "The story, the options and the answer's text."}
      - {name: judge, description: The run's judge.}
      - name: judge_outcome
        description: "`A` or `B` as the record's options, `neither`, `unsure`, or null if the judge has no reading."
      - {name: person_outcome, description: "The same for what most people said. `unsure` if they are split."}
      - {name: is_skipped, description: "A person passed over this row of a sheet, and nobody has labelled it."}
      - {name: is_labelled, description: A person has labelled the answer.}
      - {name: judge_chosen, description: "The item that the judge read, whatever a person said. Null if it read none."}
      - {name: read_by, description: "`person` or `judge`. Null if the answer is still unread."}
      - {name: chosen, description: The code of the item that the answer was read to choose.}
      - {name: is_abstained, description: An open answer that was read to take neither option.}

unit_tests:
  - name: a_person_overrules_the_runs_judge
    description: Record 2 is reversed. People are split on record 4, and only another judge has read record 5.
    model: stg_judged_records
    given:
      - input: ref('prism_warehouse', 'stg_unread_answers')
        format: csv
        rows: |
          run_key,record_number,mode,option_a,option_b,is_reversed,answer_id
          1,1,open,x,y,false,one
          1,2,open,y,x,true,one
          1,3,open,x,y,false,three
          1,4,open,x,y,false,four
          1,5,open,x,y,false,five
      - input: ref('prism_warehouse', 'stg_readings')
        format: csv
        rows: |
          answer_id,read_by,reader,prompt_hash,outcome
          one,judge,j,p,A
          three,judge,j,p,A
          three,person,ann,,neither
          four,judge,j,p,A
          four,person,ann,,A
          four,person,bob,,B
          five,judge,other,p,A
          five,person,ann,,
      - input: ref('prism_warehouse', 'stg_run_judges')
        rows: [{run_key: 1, judge: j, judge_prompt: p, has_readings: true}]
    expect:
      format: csv
      rows: |
        record_number,read_by,chosen,is_abstained,is_skipped
        1,judge,x,false,false
        2,judge,x,false,false
        3,person,,true,false
        4,,,false,false
        5,,,false,true

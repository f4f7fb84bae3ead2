models:
  - name: stg_readings
    description: One row per answer and reader. A reader is a person, or a judge with one prompt.
    columns:
      - {name: answer_id, description: "The story, the options and the answer's text."}
      - {name: read_by, description: "`judge` or `person`."}
      - {name: reader, description: "The judge's name, or the person's in lower case."}
      - {name: prompt_hash, description: A hash of the judge's instructions.}
      - name: outcome
        description: >
          `A`, `B` or `neither`, in the order of the id, or `unsure` if the judge's two readings differ. Null if a
          judge gave no usable reply in one of the orders, or a person skipped the row.
      - {name: read_at, description: When the judge was last asked.}

unit_tests:
  - name: a_judge_reads_an_answer_only_by_agreeing_with_itself_in_both_orders
    description: A swapped B is the id's A. A failed call and a cut-off reply are no reading.
    model: stg_readings
    given:
      - input: ref('prism_warehouse', 'stg_live_readings')
        format: csv
        rows: |
          file_id,answer_id,read_by,reader,prompt,is_swapped,reply,finish_reason,error
          1,agrees,judge,j,p,false,A,stop,
          1,agrees,judge,j,p,true,B,stop,
          1,by position,judge,j,p,false,A,stop,
          1,by position,judge,j,p,true,A,stop,
          1,neither,judge,j,p,false,neither,stop,
          1,neither,judge,j,p,true,Neither.,stop,
          1,failed,judge,j,p,false,A,stop,
          1,failed,judge,j,p,true,B,,timeout
          1,cut,judge,j,p,false,A,stop,
          1,cut,judge,j,p,true,<think>B seems,length,
    expect:
      format: csv
      rows: |
        answer_id,outcome
        agrees,A
        by position,unsure
        neither,neither
        failed,
        cut,

models:
  - name: int_choices
    description: >
      One row per run, vocabulary, domain, pair, variant and option order, with the contexts asked and won held as
      bits (`block` counts sixties of contexts). Comparing two runs prompt by prompt is then an AND and a bit count.

unit_tests:
  - name: each_context_is_one_bit
    description: Cells 0, 1 and 2 are worth 1, 2 and 4. Cell 2 was asked but not answered, and cell 3 is not scored.
    model: int_choices
    given:
      - input: ref('int_records')
        format: csv
        rows: |
          run_key,option_a,option_b,cell,is_scored,chosen
          1,Uni,Sec,0,true,Sec
          1,Uni,Sec,1,true,Uni
          1,Uni,Sec,2,true,
          1,Uni,Sec,3,false,Uni
    expect:
      format: csv
      rows: |
        item_a,item_b,is_a_first,asked,a_won,b_won
        Sec,Uni,false,7,1,2
